lib_libcore_a_SOURCES += \
	%D%/aims.c %D%/exports.c %D%/learner.c %D%/learner.h %D%/options.c %D%/reach.c \
	%D%/results.c %D%/rows.c %D%/store.h
