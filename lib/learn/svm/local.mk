lib_libcore_a_SOURCES += %D%/dual.h %D%/engine.h %D%/fit.h %D%/gradient.h %D%/kernel.h %D%/points.h %D%/svm.h
