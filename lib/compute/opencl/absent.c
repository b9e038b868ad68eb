/* Stands in for device.c in a build without OpenCL. */
#include "compute/opencl/device.h"

px_opencl *px_opencl_open(px_compute *compute, px_error *error)
{
    (void)compute;
    px_error_set(error, PX_FAILED,
                 "this build has no OpenCL; install ocl-icd-opencl-dev and a driver such as "
                 "pocl-opencl-icd, and build again, or give --device cpu");
    return NULL;
}

void px_opencl_list(px_text *table)
{
    (void)table;
}

bool px_opencl_is_cpu(const px_opencl *opencl)
{
    (void)opencl;
    return true;
}

void px_opencl_free(px_opencl *opencl)
{
    (void)opencl;
}
