lib_libcore_a_SOURCES += \
	%D%/checkpoint.c %D%/checkpoint.h %D%/criteria.c %D%/criteria.h %D%/finale.c %D%/minimax.c \
	%D%/minimax.h %D%/pool.c %D%/pool.h %D%/population.c %D%/population.h %D%/resume.c \
	%D%/sample.c %D%/sample.h %D%/scores.c %D%/scores.h %D%/search.c %D%/search.h \
	%D%/selection.c %D%/selection.h %D%/sobol.c %D%/sobol.h
UNIT_TESTS += tests/unit/sample.c
