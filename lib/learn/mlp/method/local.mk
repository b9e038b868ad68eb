lib_libcore_a_SOURCES += \
	%D%/adversary.c %D%/adversary.h %D%/aims.c %D%/aims.h %D%/course.c %D%/course.h \
	%D%/defaults.c %D%/defaults.h %D%/evolution.c %D%/exam.c %D%/exam.h %D%/fit.c %D%/fit.h \
	%D%/gradient.c %D%/health.c %D%/health.h %D%/holdout.c %D%/holdout.h %D%/journal.c \
	%D%/journal.h %D%/methods.h %D%/podium.c %D%/podium.h %D%/school.c %D%/school.h
UNIT_TESTS += tests/unit/minimax_training.c
