lib_libcore_a_SOURCES += \
	%D%/learner.c %D%/learner.h %D%/libsvm_read.c %D%/libsvm_write.c %D%/options.c \
	%D%/results.c %D%/rows.c %D%/store.h
