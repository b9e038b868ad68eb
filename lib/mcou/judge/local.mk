lib_libcore_a_SOURCES += \
	%D%/agenda.c %D%/agenda.h %D%/cases.c %D%/cases.h %D%/conditions.c %D%/conditions.h \
	%D%/finite.c %D%/finite.h %D%/measure.c %D%/measure.h %D%/spread.c %D%/spread.h
UNIT_TESTS += tests/unit/measure.c
