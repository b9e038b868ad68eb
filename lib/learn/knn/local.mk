lib_libcore_a_SOURCES += \
	%D%/knn.h %D%/learner.c %D%/learner.h %D%/results.c %D%/rows.c %D%/vote.c %D%/vote.h
