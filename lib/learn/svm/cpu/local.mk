lib_libcore_a_SOURCES += \
	%D%/accumulate.h %D%/cache.c %D%/cache.h %D%/contest.c %D%/contest.h %D%/engine.c \
	%D%/gram.c %D%/gram.h %D%/loops.h %D%/postings.c %D%/postings.h %D%/precise.c \
	%D%/product.c %D%/product.h %D%/quick.c %D%/steps.h %D%/tiles.h %D%/violators.h \
	%D%/working_set.c %D%/working_set.h
