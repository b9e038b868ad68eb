lib_libcore_a_SOURCES += \
	%D%/ledger.c %D%/ledger.h %D%/pairs.c %D%/pairs.h %D%/schema.c %D%/schema.h %D%/settle.c \
	%D%/statement.c
