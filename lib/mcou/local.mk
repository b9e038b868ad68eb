lib_libcore_a_SOURCES += \
	%D%/criteria.c %D%/criteria.h %D%/pool.c %D%/pool.h %D%/population.c %D%/population.h \
	%D%/sample.c %D%/sample.h %D%/scores.c %D%/scores.h %D%/search.c %D%/search.h \
	%D%/selection.c %D%/selection.h %D%/sobol.c %D%/sobol.h
UNIT_TESTS += tests/unit/sample.c
