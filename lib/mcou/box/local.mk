lib_libcore_a_SOURCES += \
	%D%/archive.c %D%/archive.h %D%/box.c %D%/box.h %D%/certify.c %D%/certify.h \
	%D%/clearance.c %D%/clearance.h %D%/climb.c \
	%D%/hunt.c %D%/hunt.h %D%/net.c %D%/net.h %D%/ridge.c %D%/spread.c %D%/spread.h \
	%D%/terrain.c %D%/terrain.h %D%/traverse.c
