lib_libcore_a_SOURCES += %D%/ascent.c %D%/ascent.h %D%/bounder.c %D%/bounder.h %D%/cuts.c \
	%D%/cuts.h %D%/envelope.c %D%/envelope.h %D%/presolve.c %D%/presolve.h %D%/relaxation.c \
	%D%/relaxation.h %D%/separator.c %D%/separator.h %D%/subproblem.h %D%/tree.c %D%/tree.h
UNIT_TESTS += tests/unit/bounder.c
