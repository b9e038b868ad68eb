lib_libcore_a_SOURCES += \
	%D%/folds.c %D%/folds.h %D%/pool.c %D%/pool.h %D%/remarks.c %D%/remarks.h %D%/rubric.c \
	%D%/rubric.h %D%/schedule.c %D%/schedule.h %D%/study.c %D%/study.h %D%/trial.c %D%/trial.h
