lib_libcore_a_SOURCES += \
	%D%/kmeans.c %D%/kmeans.h %D%/learner.c %D%/learner.h %D%/lloyd.c %D%/lloyd.h \
	%D%/seeding.c %D%/seeding.h %D%/space.c %D%/space.h
bin_PROGRAMS += cmd/kmeans-train
dist_man_MANS += man/kmeans-train.1
nobase_dist_doc_DATA += samples/clusters/Makefile samples/clusters/README
TESTS += tests/cli/kmeans-train.test
UNIT_TESTS += tests/unit/kmeans.c
