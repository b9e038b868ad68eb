lib_libcore_a_SOURCES += \
	%D%/data.c %D%/data.h %D%/dataset.c %D%/dataset.h %D%/encoder.h %D%/encoding.c %D%/encoding.h \
	%D%/scaling.c %D%/scaling.h
