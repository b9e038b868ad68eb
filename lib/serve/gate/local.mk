if JOIN
lib_libcore_a_SOURCES += \
	%D%/address.c %D%/address.h %D%/library.c %D%/library.h %D%/line.c %D%/line.h \
	%D%/message.c %D%/message.h %D%/pieces.h
endif
if SERVE
lib_libcore_a_SOURCES += %D%/gate.c %D%/gate.h %D%/guest.c %D%/http.c %D%/state.h %D%/web.h
endif
EXTRA_DIST += %D%/embed.sh
