lib_libcore_a_SOURCES += \
	%D%/cloud.c %D%/cloud.h %D%/divide.c %D%/dominance.c %D%/dominance.h %D%/shortlist.c \
	%D%/shortlist.h %D%/sieve.c %D%/sieve.h %D%/staircase.c %D%/staircase.h %D%/sweep.c \
	%D%/tally.c
if OPENCL
lib_libcore_a_SOURCES += %D%/opencl.c
endif
UNIT_TESTS += tests/unit/dominance.c
