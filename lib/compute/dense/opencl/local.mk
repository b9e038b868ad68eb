if OPENCL
lib_libcore_a_SOURCES += %D%/blast.c %D%/blast.h %D%/dense.c %D%/queue.c %D%/queue.h
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
KERNELS += $(srcdir)/kernels/dense.cl $(srcdir)/kernels/dense_examples.cl
UNIT_TESTS += tests/unit/dense_opencl.c
TESTS += tests/cli/mlp-opencl.test
nobase_dist_doc_DATA += \
	samples/dead-band/Makefile samples/dead-band/README samples/dead-band/bands.awk \
	samples/dead-band/satellite.csv samples/screening/Makefile samples/screening/README \
	samples/screening/retest.sh samples/stand-in/Makefile samples/stand-in/README \
	samples/stand-in/simulator.mcou samples/stand-in/stand-in.mcou
