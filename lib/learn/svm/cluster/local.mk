lib_libcore_a_SOURCES += \
	%D%/docket.c %D%/docket.h %D%/engine.c %D%/engine.h %D%/exchange.c %D%/exchange.h \
	%D%/plan.c %D%/plan.h
