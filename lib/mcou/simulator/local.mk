lib_libcore_a_SOURCES += \
	%D%/casebook.c %D%/casebook.h %D%/cells.c %D%/cells.h %D%/command.c %D%/command.h \
	%D%/dispatch.c %D%/dispatch.h %D%/field.c %D%/field.h %D%/log.c %D%/log.h \
	%D%/outposts.c %D%/outposts.h %D%/reply.c %D%/reply.h \
	%D%/simulator.c %D%/simulator.h %D%/stencil.c %D%/stencil.h
UNIT_TESTS += tests/unit/simulator.c
