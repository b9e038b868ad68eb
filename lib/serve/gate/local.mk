if JOIN
lib_libcore_a_SOURCES += %D%/line.h %D%/message.c %D%/message.h
endif
if SERVE
lib_libcore_a_SOURCES += %D%/gate.h %D%/web.h
endif
EXTRA_DIST += %D%/embed.sh
