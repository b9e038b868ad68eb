/* Stands in for opencl.c in a build without OpenCL, where no device opens and none is passed. */
#include "compute/nearest/floors.h"

px_floors *px_floors_new(px_opencl *opencl, const px_tree *tree, px_error *error)
{
    (void)opencl, (void)tree;
    px_error_set(error, PX_FAILED, "this build has no OpenCL; give --device cpu");
    return NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
bool px_floors_find(px_floors *floors, const px_sketches *sketches, size_t count, float *results,
                    px_error *error)
{
    (void)floors, (void)sketches, (void)count, (void)results;
    return px_fail(error, "this build has no OpenCL; give --device cpu");
}

void px_floors_free(px_floors *floors)
{
    (void)floors;
}
