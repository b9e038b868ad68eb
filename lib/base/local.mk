lib_libcore_a_SOURCES += \
	%D%/base.h %D%/clock.h %D%/confine.c %D%/confine.h %D%/descriptor.c %D%/descriptor.h \
	%D%/environment.c %D%/environment.h %D%/error.c %D%/error.h %D%/fork.c %D%/fork.h \
	%D%/keeper.c %D%/keeper.h %D%/matrix.c %D%/matrix.h %D%/memory.c %D%/memory.h \
	%D%/monitor.c %D%/monitor.h %D%/names.c %D%/names.h %D%/option.h %D%/output.c %D%/output.h \
	%D%/pages.c %D%/pages.h %D%/random.h %D%/remains.c %D%/remains.h %D%/shell.c %D%/shell.h \
	%D%/sort.c %D%/sort.h %D%/suggest.c %D%/suggest.h %D%/sum.h %D%/text.c %D%/text.h \
	%D%/threads.c %D%/threads.h
UNIT_TESTS += tests/unit/sort.c
