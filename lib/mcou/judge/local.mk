lib_libcore_a_SOURCES += \
	%D%/minimax.c %D%/minimax.h
