lib_libcore_a_SOURCES += %D%/dense.h
