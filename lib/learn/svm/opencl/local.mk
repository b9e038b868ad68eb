lib_libcore_a_SOURCES += %D%/decider.h
if OPENCL
lib_libcore_a_SOURCES += \
	%D%/cache.c %D%/cache.h %D%/decider.c %D%/engine.c %D%/program.c %D%/program.h %D%/rows.c \
	%D%/rows.h
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
KERNELS += \
	$(srcdir)/kernels/svm.cl $(srcdir)/kernels/svm_cache.cl $(srcdir)/kernels/svm_choose.cl \
	$(srcdir)/kernels/svm_rows.cl $(srcdir)/kernels/svm_solve.cl
UNIT_TESTS += tests/unit/svm_opencl.c
