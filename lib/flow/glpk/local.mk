lib_libcore_a_SOURCES += \
	%D%/amount.h %D%/bridge.h %D%/export.c %D%/export.h %D%/labels.c %D%/labels.h \
	%D%/language.c %D%/language.h %D%/link.c %D%/link.h %D%/mathprog.c %D%/matrix_formats.c \
	%D%/mip.c %D%/mip.h %D%/orient.c %D%/recognise.c %D%/recognise.h %D%/roles.c %D%/roles.h \
	%D%/spelling.h
if GLPK
lib_libcore_a_SOURCES += \
	%D%/bridge.c %D%/formulation.c %D%/formulation.h %D%/reading.c %D%/server.c %D%/server.h \
	%D%/solving.c %D%/confined.c %D%/confined.h %D%/import.c %D%/import.h
UNIT_TESTS += tests/unit/bridge.c tests/unit/confined.c tests/unit/recognise.c
endif
