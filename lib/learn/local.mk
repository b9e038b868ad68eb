lib_libcore_a_SOURCES += \
	%D%/applier.c %D%/applier.h %D%/encoding_rows.c %D%/encoding_rows.h %D%/foreign.c \
	%D%/foreign.h %D%/learner.h %D%/learners.c %D%/model.c %D%/model.h %D%/model_data.c \
	%D%/model_file.c %D%/model_file.h %D%/model_format.c %D%/model_format.h %D%/model_reader.c \
	%D%/model_reader.h %D%/model_writer.c %D%/model_writer.h
UNIT_TESTS += tests/unit/model_stream.c
bin_PROGRAMS += cmd/model-apply cmd/svm-smo
dist_man_MANS += man/model-apply.1 man/pessimax-model.5
TESTS += tests/cli/model-apply.test tests/cli/pessimax-model.test tests/cli/svm-options.test
EXTRA_DIST += \
	tests/formats/libsvm-3.37.input tests/formats/libsvm-3.37.model \
	tests/formats/libsvm-3.37.output tests/formats/svm-1-dense.csv \
	tests/formats/svm-1-dense.input tests/formats/svm-1-dense.model \
	tests/formats/svm-1-one-class.csv tests/formats/svm-1-one-class.input \
	tests/formats/svm-1-one-class.model tests/formats/svm-1-probabilities.csv \
	tests/formats/svm-1-probabilities.input tests/formats/svm-1-probabilities.model \
	tests/formats/svm-1-regression.csv tests/formats/svm-1-regression.input \
	tests/formats/svm-1-regression.model tests/formats/svm-1-sparse.csv \
	tests/formats/svm-1-sparse.input tests/formats/svm-1-sparse.model \
	tests/formats/svm-1-text.csv tests/formats/svm-1-text.input tests/formats/svm-1-text.model

include %D%/svm/store/local.mk
