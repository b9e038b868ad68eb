lib_libcore_a_SOURCES += \
	%D%/boxes.c %D%/boxes.h %D%/breed.c %D%/breed.h %D%/brood.c %D%/brood.h %D%/chain.c \
	%D%/chain.h %D%/crowding.c %D%/crowding.h %D%/evolve.c %D%/evolve.h %D%/extent.h \
	%D%/gaussian.c %D%/gaussian.h %D%/mates.c %D%/mates.h %D%/refiner.c %D%/refiner.h \
	%D%/survival.c %D%/survival.h %D%/thin.c %D%/thin.h %D%/variation.c %D%/variation.h \
	%D%/volume.c %D%/volume.h
UNIT_TESTS += tests/unit/evolution.c tests/unit/thin.c
