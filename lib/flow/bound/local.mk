lib_libcore_a_SOURCES += %D%/bounder.h
