lib_libcore_a_SOURCES += \
	%D%/learner.c %D%/learner.h %D%/pca.c %D%/pca.h %D%/results.c %D%/spectrum.c \
	%D%/spectrum.h
UNIT_TESTS += tests/unit/pca.c
