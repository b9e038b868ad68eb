if SERVE
lib_libcore_a_SOURCES +=
endif
