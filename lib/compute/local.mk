lib_libcore_a_SOURCES += \
	%D%/compute.c %D%/compute.h %D%/exponential.h %D%/reals.h %D%/values.h \
	%D%/vector.h %D%/opencl/device.h
if OPENCL
lib_libcore_a_SOURCES += \
	%D%/opencl/device.c %D%/opencl/marks.c %D%/opencl/marks.h %D%/opencl/runtime.c \
	%D%/opencl/runtime.h
else
lib_libcore_a_SOURCES += %D%/opencl/absent.c
endif
