lib_libcore_a_SOURCES += %D%/fit.h
