lib_libcore_a_SOURCES += \
	%D%/buckets.c %D%/buckets.h %D%/confusion.c %D%/confusion.h %D%/deal.c %D%/deal.h \
	%D%/glossary.c %D%/glossary.h %D%/grader.c %D%/grader.h %D%/metrics.c %D%/metrics.h \
	%D%/odds.c %D%/odds.h %D%/report.c %D%/scorecard.c %D%/scorecard.h %D%/split.c %D%/split.h
UNIT_TESTS += tests/unit/deal.c tests/unit/metrics.c
