lib_libcore_a_SOURCES += \
	%D%/invent.c %D%/read.c %D%/review.c %D%/timeline.c %D%/timeline.h %D%/timetable.c \
	%D%/timetable.h
bin_PROGRAMS += cmd/fcnf-generate
dist_man_MANS += man/fcnf-generate.1
TESTS += tests/cli/fcnf-generate.test
