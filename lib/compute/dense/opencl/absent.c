/* Stands in for this folder in a build without OpenCL, where no device opens and none is passed. */
#include "compute/dense/dense.h"

px_dense *px_opencl_dense(px_opencl *opencl, px_error *error)
{
    (void)opencl;
    px_error_set(error, PX_FAILED, "this build has no OpenCL; give --device cpu");
    return NULL;
}
