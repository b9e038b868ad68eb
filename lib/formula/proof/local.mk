lib_libcore_a_SOURCES += \
	%D%/piece.c %D%/piece.h %D%/cases.c %D%/cases.h %D%/derivative.c %D%/derivative.h \
	%D%/doubt.c %D%/doubt.h %D%/enclosure.c %D%/enclosure.h %D%/gamma.c %D%/gamma.h \
	%D%/interval.c %D%/interval.h %D%/library.c %D%/library.h %D%/prover.c %D%/prover.h \
	%D%/queue.c %D%/queue.h %D%/range.c %D%/range.h %D%/search.c %D%/search.h \
	%D%/tape.c %D%/tape.h
UNIT_TESTS += tests/unit/interval.c tests/unit/prover.c
