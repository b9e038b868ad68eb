lib_libcore_a_SOURCES += \
	%D%/assemble.c %D%/assemble.h %D%/dual.c %D%/dual.h %D%/engine.h %D%/fit.c %D%/fit.h \
	%D%/formulation.c %D%/formulation.h %D%/frame.c %D%/gradient.c %D%/gradient.h %D%/kernel.h \
	%D%/lineup.c %D%/lineup.h %D%/point.c %D%/points.c %D%/points.h %D%/solver.c %D%/solver.h \
	%D%/svm.h
UNIT_TESTS += tests/unit/gradient.c tests/unit/svm.c
