lib_libcore_a_SOURCES += \
	%D%/folds.c %D%/folds.h %D%/remarks.c %D%/remarks.h %D%/rubric.c %D%/rubric.h \
	%D%/schedule.c %D%/schedule.h %D%/study.c %D%/study.h %D%/trial.c %D%/trial.h
bin_PROGRAMS += cmd/model-cv
EXTRA_DIST += tests/bench/learner_sets.py tests/bench/validation.py \
	tests/bench/validation_peers.py
TESTS += tests/cli/model-cv.test
dist_man_MANS += man/model-cv.1
nobase_dist_doc_DATA += samples/tuning/Makefile samples/tuning/README samples/tuning/gather.awk
