lib_libcore_a_SOURCES += %D%/absent.c %D%/decider.h
