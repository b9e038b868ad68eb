lib_libcore_a_SOURCES += \
	%D%/charconv.cc %D%/charconv.h %D%/copies.c %D%/copies.h %D%/decimal.c %D%/decimal.h \
	%D%/dialect.c %D%/dialect.h %D%/draft.c %D%/draft.h %D%/fetch.c %D%/fetch.h \
	%D%/header.c %D%/header.h %D%/number.h %D%/number_format.c %D%/number_parse.c \
	%D%/operands.c %D%/operands.h %D%/plain_decimal.h %D%/reader.c %D%/reader.h \
	%D%/reader_state.h %D%/rows.c %D%/rows.h %D%/scan.c %D%/scan.h %D%/share.c %D%/share.h \
	%D%/short_number.h %D%/source.c %D%/source.h %D%/sparse.c %D%/sparse.h %D%/spool.c \
	%D%/spool.h %D%/tally.c %D%/tally.h %D%/twin.c %D%/twin.h %D%/writer.c %D%/writer.h
UNIT_TESTS += tests/unit/number.c tests/unit/scan.c tests/unit/share.c
