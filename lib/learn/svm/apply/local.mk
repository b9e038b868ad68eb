lib_libcore_a_SOURCES += \
	%D%/coupling.c %D%/expansion.c %D%/expansion.h %D%/lanes.h %D%/linear.c %D%/linear.h \
	%D%/platt.c %D%/predictor.c %D%/predictor.h %D%/probability.h %D%/rule.c %D%/rule.h \
	%D%/screen.c %D%/screen.h %D%/simd.c
lib_libcore_a_SOURCES += lib/learn/svm/gradient.c
SIMD_FILES += %D%/simd.c
UNIT_TESTS += tests/unit/gradient.c tests/unit/predictor.c tests/unit/probability.c
dist_man_MANS += man/svm-smo.1
TESTS += tests/cli/svm-smo.test
EXTRA_DIST += tests/data/libsvm.csv
