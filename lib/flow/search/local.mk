lib_libcore_a_SOURCES += %D%/particle.h
