lib_libcore_a_SOURCES += \
	%D%/cut.c %D%/cut.h %D%/forest.c %D%/forest.h %D%/grower.c %D%/grower.h %D%/importance.c \
	%D%/learner.c %D%/learner.h %D%/poll.c %D%/pool.c %D%/pool.h %D%/ranks.c %D%/ranks.h \
	%D%/rows.c %D%/tree.c %D%/tree.h
UNIT_TESTS += tests/unit/forest.c
