lib_libcore_a_SOURCES += \
	%D%/cut.c %D%/cut.h %D%/forest.c %D%/forest.h %D%/grower.c %D%/grower.h %D%/learner.c \
	%D%/learner.h %D%/poll.c %D%/ranks.c %D%/ranks.h %D%/rows.c %D%/tree.c %D%/tree.h
bin_PROGRAMS += cmd/forest-train
dist_man_MANS += man/forest-train.1
nobase_dist_doc_DATA += samples/signs/Makefile samples/signs/README
TESTS += tests/cli/forest-train.test
UNIT_TESTS += tests/unit/forest.c
EXTRA_DIST += tests/bench/forest.py tests/bench/forest_peers.py
