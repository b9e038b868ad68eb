lib_libcore_a_SOURCES += \
	%D%/learner.c %D%/learner.h %D%/pca.c %D%/pca.h %D%/spectrum.c %D%/spectrum.h
bin_PROGRAMS += cmd/pca-train
dist_man_MANS += man/pca-train.1
nobase_dist_doc_DATA += samples/components/Makefile samples/components/README
TESTS += tests/cli/pca-train.test
UNIT_TESTS += tests/unit/pca.c
EXTRA_DIST += tests/bench/unlabelled.py tests/bench/unlabelled_peers.py tests/unlabelled.sh
