lib_libcore_a_SOURCES += \
	%D%/coupling.c %D%/expansion.c %D%/expansion.h %D%/lanes.h %D%/linear.c %D%/linear.h \
	%D%/platt.c %D%/predictor.c %D%/predictor.h %D%/probability.h %D%/rule.c %D%/rule.h \
	%D%/screen.c %D%/screen.h %D%/simd.c
UNIT_TESTS += tests/unit/predictor.c tests/unit/probability.c
