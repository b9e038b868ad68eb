lib_libcore_a_SOURCES += \
	%D%/bytes.c %D%/conversion.h %D%/doubles.c %D%/engine.h %D%/floats.c %D%/lapack.c \
	%D%/lapack.h %D%/loops.h %D%/native.c %D%/pooling.c %D%/pooling.h %D%/products.h \
	%D%/row_loops.c %D%/ruler.c %D%/ruler.h %D%/shares.c %D%/shares.h %D%/sparse.c \
	%D%/tableau.c %D%/tableau.h
if OPENCL
lib_libcore_a_SOURCES += %D%/opencl.c
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
UNIT_TESTS += tests/unit/tableau.c
