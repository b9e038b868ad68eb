lib_libcore_a_SOURCES += %D%/predictor.h %D%/probability.c %D%/probability.h
lib_libcore_a_SOURCES += lib/learn/svm/gradient.c
