lib_libcore_a_SOURCES += \
	%D%/anchors.c %D%/anchors.h %D%/kmeans.c %D%/kmeans.h %D%/learner.c %D%/learner.h \
	%D%/lloyd.c %D%/lloyd.h %D%/results.c %D%/seeding.c %D%/seeding.h %D%/space.c \
	%D%/space.h
UNIT_TESTS += tests/unit/kmeans.c
