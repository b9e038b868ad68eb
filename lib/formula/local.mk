lib_libcore_a_SOURCES += \
	%D%/columns.c %D%/columns.h %D%/constraint.c %D%/constraint.h %D%/cpu.c %D%/edges.c \
	%D%/edges.h %D%/evaluator.c %D%/evaluator.h %D%/expression.c %D%/expression.h \
	%D%/extract.c %D%/extract.h %D%/factor.c %D%/factor.h %D%/filter.c %D%/filter.h \
	%D%/graph.c %D%/graph.h %D%/lexer.c %D%/lexer.h %D%/loader.c %D%/loader.h %D%/magnitude.c \
	%D%/magnitude.h %D%/operation.c %D%/operation.h %D%/plan.c %D%/plan.h %D%/pointwise.c \
	%D%/pointwise.h %D%/problem.c %D%/problem.h %D%/program.c %D%/program.h %D%/simd.c
if OPENCL
lib_libcore_a_SOURCES += %D%/generate.c %D%/generate.h %D%/opencl.c
endif
UNIT_TESTS += tests/unit/evaluator.c tests/unit/walk.h
