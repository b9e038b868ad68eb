lib_libcore_a_SOURCES += \
	%D%/knn.h %D%/learner.c %D%/learner.h %D%/results.c %D%/rows.c %D%/vote.c %D%/vote.h
bin_PROGRAMS += cmd/knn-train
dist_man_MANS += man/knn-train.1
nobase_dist_doc_DATA += \
	samples/strangers/Makefile samples/strangers/README samples/strangers/flag.awk
TESTS += tests/cli/knn-train.test
EXTRA_DIST += tests/bench/knn.py tests/bench/knn_peers.py
