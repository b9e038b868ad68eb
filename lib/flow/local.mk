lib_libcore_a_SOURCES += \
	%D%/board.c %D%/board.h %D%/design.c %D%/design.h %D%/relay.c %D%/relay.h \
	%D%/swarm.c %D%/swarm.h %D%/upload.c %D%/upload.h
if GLPK
UNIT_TESTS += tests/unit/design.c
endif
