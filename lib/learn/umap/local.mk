lib_libcore_a_SOURCES += \
	%D%/curve.c %D%/curve.h %D%/flock.c %D%/flock.h %D%/graph.c %D%/graph.h %D%/layout.h \
	%D%/learner.c %D%/learner.h %D%/place.c %D%/refine.c %D%/sample.c %D%/sample.h \
	%D%/simd.c %D%/sketch.c %D%/umap.c %D%/umap.h
UNIT_TESTS += tests/unit/umap.c
