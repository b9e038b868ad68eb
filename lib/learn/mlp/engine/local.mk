lib_libcore_a_SOURCES += %D%/engine.h
