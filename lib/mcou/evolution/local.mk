lib_libcore_a_SOURCES += \
	%D%/box.c %D%/box.h %D%/breed.c %D%/breed.h %D%/brood.c %D%/brood.h \
	%D%/chain.c %D%/chain.h %D%/crowding.c %D%/crowding.h %D%/evolve.c %D%/evolve.h \
	%D%/extent.h %D%/gaussian.c %D%/gaussian.h %D%/mates.c %D%/mates.h %D%/refiner.c %D%/refiner.h \
	%D%/survival.c %D%/survival.h %D%/thin.c %D%/thin.h %D%/variation.c %D%/variation.h \
	%D%/volume.c %D%/volume.h
UNIT_TESTS += tests/unit/evolution.c tests/unit/thin.c
EXTRA_DIST += \
	tests/bench/optimiser_peers.py \
	tests/bench/problems/dtlz1.mcou tests/bench/problems/dtlz2.mcou \
	tests/bench/problems/dtlz7.mcou tests/bench/problems/osy.mcou \
	tests/bench/problems/valley.mcou tests/bench/problems/wfg4.mcou \
	tests/bench/problems/zdt1.mcou tests/bench/problems/zdt2.mcou tests/bench/problems/zdt3.mcou \
	tests/bench/problems/zdt4.mcou tests/bench/problems/zdt6.mcou
