/* Finding and opening OpenCL devices. A build without OpenCL has these too, and finds none. */
#ifndef PX_COMPUTE_OPENCL_DEVICE_H
#define PX_COMPUTE_OPENCL_DEVICE_H

#include "compute/compute.h"

/* Opens the device that `compute` asks for, or else the best: a GPU, if there is one. */
px_opencl *px_opencl_open(px_compute *compute, px_error *error);

/* Appends a row of "device,type,double,name" for each device. */
void px_opencl_list(px_text *table);

bool px_opencl_is_cpu(const px_opencl *opencl);

void px_opencl_free(px_opencl *opencl);

#endif
