/* Stands in for this folder in a build without OpenCL, where no device opens and none is passed. */
#include "learn/svm/engine.h"
#include "learn/svm/opencl/decider.h"

static bool refuse(px_error *error)
{
    return px_fail(error, "this build has no OpenCL; give --device cpu");
}

px_engine *px_opencl_engine(const px_workload *workload, px_opencl *opencl, px_error *error)
{
    (void)workload, (void)opencl;
    refuse(error);
    return NULL;
}

px_decider *px_decider_new(px_opencl *opencl, const px_svm *svm, const px_points *vectors,
                           px_error *error)
{
    (void)opencl, (void)svm, (void)vectors;
    refuse(error);
    return NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
bool px_decider_sum(px_decider *decider, const px_points *points, double *sums, px_error *error)
{
    (void)decider, (void)points, (void)sums;
    return refuse(error);
}

void px_decider_free(px_decider *decider)
{
    (void)decider;
}
