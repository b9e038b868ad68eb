lib_libcore_a_SOURCES += \
	%D%/cluster.c %D%/cluster.h %D%/collective.c %D%/collective.h %D%/dealer.c %D%/dealer.h \
	%D%/conveyor.c %D%/conveyor.h \
	%D%/deputy.c %D%/deputy.h %D%/errand.c %D%/errand.h %D%/identity.c %D%/identity.h \
	%D%/launch.c %D%/launch.h %D%/lender.c %D%/lender.h \
	%D%/mail.c %D%/mail.h %D%/parcel.h %D%/portion.h %D%/state.h %D%/wire.h
if MPI
lib_libcore_a_SOURCES += %D%/open_mpi.c
else
lib_libcore_a_SOURCES += %D%/absent.c
endif
