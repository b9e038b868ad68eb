lib_libcore_a_SOURCES += \
	%D%/ledger.c %D%/ledger.h %D%/pairs.c %D%/pairs.h %D%/roles.c %D%/roles.h %D%/settle.c \
	%D%/statement.c
