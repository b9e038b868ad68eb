lib_libcore_a_SOURCES += %D%/predictor.h %D%/probability.h
