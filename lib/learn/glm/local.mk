lib_libcore_a_SOURCES += \
	%D%/descent/costs.c %D%/descent/costs.h \
	%D%/descent/curvature.c %D%/descent/curvature.h %D%/descent/descent.c \
	%D%/descent/descent.h %D%/descent/lbfgs.c %D%/descent/lbfgs.h %D%/descent/newton.c \
	%D%/descent/newton.h %D%/design.c %D%/design.h %D%/fitter.c %D%/glm.h %D%/link.h \
	%D%/loss.c %D%/loss.h %D%/simd.c %D%/squares/exact.c %D%/squares/exact.h \
	%D%/squares/inverse.c %D%/squares/inverse.h %D%/squares/lasso.c %D%/squares/quadratic.c \
	%D%/squares/quadratic.h %D%/squares/ridge.c %D%/squares/squares.c %D%/squares/squares.h \
	%D%/store/learner.c %D%/store/learner.h %D%/store/options.c %D%/store/results.c \
	%D%/store/rows.c %D%/store/store.h %D%/store/warnings.c
UNIT_TESTS += tests/unit/glm.c
