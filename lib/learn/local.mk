lib_libcore_a_SOURCES += \
	%D%/applier.c %D%/applier.h %D%/applier_ranks.c %D%/applier_ranks.h %D%/encoding_rows.c \
	%D%/encoding_rows.h %D%/foreign.c %D%/foreign.h %D%/learner.c %D%/learner.h %D%/learners.c \
	%D%/model.c %D%/model.h %D%/model_data.c %D%/model_file.c %D%/model_file.h \
	%D%/model_format.c %D%/model_format.h %D%/model_reader.c %D%/model_reader.h \
	%D%/model_writer.c %D%/model_writer.h %D%/words.h
UNIT_TESTS += tests/unit/model_stream.c
