lib_libcore_a_SOURCES += \
	%D%/attribute.c %D%/attribute.h %D%/converter.c %D%/converter.h %D%/data.c %D%/data.h \
	%D%/dataset.c %D%/dataset.h %D%/encoder.c %D%/encoder.h %D%/encoding.c %D%/encoding.h \
	%D%/features.c %D%/features.h %D%/match.c %D%/match.h %D%/pairs.c %D%/pairs.h \
	%D%/perturbations.c %D%/perturbations.h %D%/perturbed.c %D%/perturbed.h \
	%D%/intake.h %D%/pool.c %D%/prepare.c \
	%D%/roles.c %D%/roles.h %D%/scaling.c %D%/scaling.h %D%/sieve.h %D%/subset.c %D%/subset.h \
	%D%/target.c %D%/target.h \
	%D%/centring.c %D%/centring.h %D%/raw_rows.h %D%/weights.c %D%/weights.h
UNIT_TESTS += tests/unit/data.c tests/unit/dataset.c tests/unit/perturbed.c tests/unit/sparse.c
