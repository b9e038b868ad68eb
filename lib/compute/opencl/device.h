/* Finding and opening OpenCL devices. A build without OpenCL has these too, and finds none. */
#ifndef PX_COMPUTE_OPENCL_DEVICE_H
#define PX_COMPUTE_OPENCL_DEVICE_H

#include "compute/compute.h"

/* Opens the device that `compute` asks for; for auto, that must be a GPU. */
px_opencl *px_opencl_open(px_compute *compute, px_error *error);

/* Appends a row of "device,type,double,name" for each device. */
void px_opencl_list(px_text *table);

void px_opencl_free(px_opencl *opencl);

#endif
