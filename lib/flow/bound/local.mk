lib_libcore_a_SOURCES += \
	%D%/ascent.c %D%/ascent.h %D%/bounder.c %D%/bounder.h %D%/branching.c %D%/branching.h \
	%D%/cuts.c %D%/cuts.h %D%/envelope.c %D%/envelope.h %D%/presolve.c %D%/presolve.h \
	%D%/relaxation.c %D%/relaxation.h %D%/separator.c %D%/separator.h %D%/subproblem.h \
	%D%/child.c %D%/child.h
UNIT_TESTS += tests/unit/bounder.c tests/unit/bound_child.c
