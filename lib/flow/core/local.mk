lib_libcore_a_SOURCES += \
	%D%/codec.c %D%/codec.h %D%/digraph.c %D%/digraph.h %D%/patch.c %D%/patch.h \
	%D%/preflow.c %D%/preflow.h %D%/routing.c %D%/routing.h %D%/simplex.c %D%/simplex.h
UNIT_TESTS += tests/unit/codec.c tests/unit/digraphs.c tests/unit/digraphs.h tests/unit/simplex.c
