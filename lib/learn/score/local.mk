lib_libcore_a_SOURCES += \
	%D%/buckets.c %D%/buckets.h %D%/confusion.c %D%/confusion.h %D%/deal.c %D%/deal.h \
	%D%/glossary.c %D%/glossary.h %D%/grader.c %D%/grader.h %D%/metrics.c %D%/metrics.h \
	%D%/odds.c %D%/odds.h %D%/report.c %D%/scorecard.c %D%/scorecard.h %D%/split.c %D%/split.h
UNIT_TESTS += tests/unit/deal.c tests/unit/metrics.c

bin_PROGRAMS += cmd/model-score cmd/model-split
dist_man_MANS += man/model-score.1 man/model-split.1
TESTS += tests/cli/samples.test tests/cli/model-score.test tests/cli/model-split.test
nobase_dist_doc_DATA += \
	samples/cancer/Makefile samples/cancer/README samples/cancer/wdbc.csv \
	samples/hyperspectral/Makefile samples/hyperspectral/README samples/hyperspectral/compare.sh \
	samples/hyperspectral/pixels.csv samples/iris/Makefile samples/iris/README samples/iris/iris.csv
EXTRA_DIST += tests/data/README tests/data/diabetes.csv
EXTRA_DIST += tests/bench/svm.py tests/bench/svm_peers.py tests/bench/svm_sets.py
