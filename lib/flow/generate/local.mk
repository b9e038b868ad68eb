lib_libcore_a_SOURCES += \
	%D%/invent.c %D%/read.c %D%/review.c %D%/timeline.c %D%/timeline.h %D%/timetable.c \
	%D%/timetable.h
