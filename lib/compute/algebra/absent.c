/* Stands in for opencl.c in a build without OpenCL, where no device opens and none is passed. */
#include "compute/algebra/engine.h"

px_tableau *px_opencl_tableau(const px_raw_rows *raw, px_arithmetic arithmetic, px_opencl *opencl,
                              px_arena *arena, px_error *error)
{
    (void)raw, (void)arithmetic, (void)opencl, (void)arena;
    px_error_set(error, PX_FAILED, "this build has no OpenCL; give --device cpu");
    return NULL;
}
