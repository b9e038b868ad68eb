lib_libcore_a_SOURCES += \
	%D%/desk.c %D%/desk.h %D%/engine.c %D%/engine.h %D%/judge.c %D%/lesson.c %D%/lesson.h \
	%D%/lockstep.c %D%/lockstep.h %D%/state.h %D%/team.c %D%/team.h %D%/train.c
UNIT_TESTS += tests/unit/mlp_engine.c tests/unit/mlp_team.c
