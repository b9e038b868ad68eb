lib_libcore_a_SOURCES += \
	%D%/answer.c %D%/answer.h %D%/cells.c %D%/cells.h %D%/cycles.c %D%/cycles.h \
	%D%/decimal.c %D%/decimal.h %D%/earlier.c %D%/earlier.h %D%/ease.c %D%/feasible.c \
	%D%/network.c %D%/network.h %D%/read.c %D%/read.h %D%/reduce.c %D%/reduce.h %D%/review.c \
	%D%/shortfall.c %D%/shortfall.h %D%/write.c %D%/write.h
UNIT_TESTS += tests/unit/network.c
