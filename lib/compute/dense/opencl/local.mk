if OPENCL
lib_libcore_a_SOURCES += %D%/blast.c %D%/blast.h %D%/dense.c %D%/queue.c %D%/queue.h
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
UNIT_TESTS += tests/unit/dense_opencl.c
