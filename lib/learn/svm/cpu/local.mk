lib_libcore_a_SOURCES += %D%/gram.h
