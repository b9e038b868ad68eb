lib_libcore_a_SOURCES += \
	%D%/curves.h %D%/dense.h %D%/descent.h %D%/features.h %D%/floats.h %D%/layers.h \
	%D%/loops.h %D%/losses.h %D%/native.c %D%/simd.c %D%/tiles.h
