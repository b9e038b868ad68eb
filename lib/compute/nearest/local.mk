lib_libcore_a_SOURCES += \
	%D%/batch.c %D%/batch.h %D%/directions.c %D%/directions.h %D%/floors.h %D%/loops.h \
	%D%/nearest.c %D%/nearest.h %D%/postings.c %D%/postings.h %D%/precise.h %D%/quick.h \
	%D%/search.c %D%/search.h %D%/shortlist.h %D%/simd.c %D%/sketch.c %D%/sketch.h \
	%D%/space.c %D%/space.h %D%/surplus.c %D%/surplus.h %D%/tree.c %D%/tree.h
if OPENCL
lib_libcore_a_SOURCES += %D%/opencl.c
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
UNIT_TESTS += tests/unit/nearest.c
