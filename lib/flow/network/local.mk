lib_libcore_a_SOURCES += %D%/network.c %D%/network.h %D%/reduce.h
