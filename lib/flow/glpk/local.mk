lib_libcore_a_SOURCES += %D%/bridge.h
