lib_libcore_a_SOURCES += \
	%D%/annealer.c %D%/annealer.h %D%/binary.c %D%/binary.h %D%/district.c %D%/district.h \
	%D%/forest.c %D%/forest.h %D%/hybrid.c %D%/hybrid.h %D%/merger.c %D%/merger.h \
	%D%/outlook.c %D%/outlook.h %D%/particle.c %D%/particle.h
UNIT_TESTS += tests/unit/particle.c
