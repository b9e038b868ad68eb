lib_libcore_a_SOURCES += %D%/decider.h
