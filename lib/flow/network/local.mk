lib_libcore_a_SOURCES += \
	%D%/cells.c %D%/cells.h %D%/cycles.c %D%/cycles.h %D%/decimal.c %D%/decimal.h \
	%D%/feasible.c %D%/network.c %D%/network.h %D%/read.c %D%/read.h %D%/reduce.c \
	%D%/reduce.h %D%/shortfall.c %D%/shortfall.h
