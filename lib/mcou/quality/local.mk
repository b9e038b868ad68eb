lib_libcore_a_SOURCES += \
	%D%/carve.c %D%/carve.h %D%/crew.c %D%/crew.h %D%/distance.c %D%/distance.h \
	%D%/hypervolume.c %D%/hypervolume.h %D%/subsets.c %D%/subsets.h %D%/survey.c \
	%D%/survey.h %D%/yardstick.c %D%/yardstick.h
UNIT_TESTS += tests/unit/quality.c
