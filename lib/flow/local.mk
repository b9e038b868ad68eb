lib_libcore_a_SOURCES += %D%/design.h
