lib_libcore_a_SOURCES += \
	%D%/breed.c %D%/breed.h %D%/crowding.c %D%/crowding.h %D%/evolve.c %D%/evolve.h \
	%D%/survival.c %D%/survival.h %D%/thin.c %D%/thin.h %D%/volume.c %D%/volume.h
UNIT_TESTS += tests/unit/thin.c
