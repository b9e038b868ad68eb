lib_libcore_a_SOURCES += \
	%D%/app.c %D%/app.h %D%/common.c %D%/common.h %D%/console.c %D%/console.h %D%/help.c \
	%D%/joining.c %D%/joining.h \
	%D%/judging.c %D%/judging.h %D%/options.c %D%/options.h %D%/planning.c %D%/planning.h \
	%D%/planning_reports.c %D%/problem.c %D%/signals.c %D%/signals.h %D%/streams.c \
	%D%/agreement.c %D%/agreement.h %D%/planning_ranks.c %D%/ranks.c %D%/ranks.h \
	%D%/grid.c %D%/grid.h %D%/request.c %D%/request.h %D%/trainer.c %D%/trainer.h \
	%D%/validation.c %D%/validation.h %D%/bureau.c %D%/bureau.h
if SERVE
lib_libcore_a_SOURCES += %D%/serving.c %D%/serving.h
endif
