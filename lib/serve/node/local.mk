if JOIN
lib_libcore_a_SOURCES += %D%/json.c %D%/json.h
endif
if SERVE
lib_libcore_a_SOURCES += \
	%D%/campaign.c %D%/campaign.h %D%/caption.c %D%/caption.h %D%/control.c %D%/control.h \
	%D%/devices.c %D%/devices.h %D%/muster.c %D%/muster.h %D%/orders.c \
	%D%/panels.c %D%/bundle.c %D%/bundle.h %D%/parts.h %D%/reports.c %D%/verdicts.c \
	%D%/visit.c %D%/visit.h %D%/workers.c
endif
