lib_libcore_a_SOURCES += \
	%D%/aims.c %D%/learner.c %D%/learner.h %D%/options.c %D%/reach.c %D%/results.c \
	%D%/rows.c %D%/store.h
bin_PROGRAMS += cmd/mlp-train
dist_man_MANS += man/mlp-train.1
TESTS += tests/cli/mlp-train.test tests/cli/perturb.test
