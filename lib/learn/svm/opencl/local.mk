lib_libcore_a_SOURCES += %D%/decider.h
if OPENCL
lib_libcore_a_SOURCES += \
	%D%/cache.c %D%/cache.h %D%/decider.c %D%/engine.c %D%/program.c %D%/program.h %D%/rows.c \
	%D%/rows.h
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
UNIT_TESTS += tests/unit/svm_opencl.c
