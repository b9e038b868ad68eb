lib_libcore_a_SOURCES += \
	%D%/curve.c %D%/curve.h %D%/flock.c %D%/flock.h %D%/graph.c %D%/graph.h %D%/layout.h \
	%D%/learner.c %D%/learner.h %D%/place.c %D%/refine.c %D%/simd.c %D%/sketch.c \
	%D%/umap.c %D%/umap.h
SIMD_FILES += %D%/simd.c
bin_PROGRAMS += cmd/umap-train
dist_man_MANS += man/umap-train.1
nobase_dist_doc_DATA += samples/atlas/Makefile samples/atlas/README
TESTS += tests/cli/umap-train.test
UNIT_TESTS += tests/unit/umap.c
EXTRA_DIST += tests/bench/maps.py tests/bench/maps_peers.py
