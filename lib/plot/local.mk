lib_libcore_a_SOURCES += \
	%D%/axis.c %D%/axis.h %D%/channel.c %D%/channel.h %D%/chart.c %D%/chart.h %D%/figure.c \
	%D%/figure.h %D%/marks.c %D%/roles.c %D%/roles.h %D%/scene.h %D%/screen.c %D%/screen.h \
	%D%/shades.c %D%/svg.c %D%/svg.h %D%/svg_marks.c %D%/svg_marks.h %D%/terminal.c \
	%D%/terminal.h
