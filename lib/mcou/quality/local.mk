lib_libcore_a_SOURCES += \
	%D%/boxes.h %D%/carve.c %D%/carve.h %D%/crew.c %D%/distance.c %D%/distance.h \
	%D%/hypervolume.c %D%/hypervolume.h %D%/survey.c %D%/survey.h %D%/sweep.c %D%/yardstick.c \
	%D%/yardstick.h
UNIT_TESTS += tests/unit/quality.c
