lib_libcore_a_SOURCES += %D%/network.h
