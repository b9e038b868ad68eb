lib_libcore_a_SOURCES += %D%/data.h %D%/dataset.h %D%/encoder.h %D%/encoding.h %D%/scaling.h
