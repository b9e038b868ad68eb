/* Decision values on an OpenCL device, where the support vectors stay between calls. */
#ifndef PX_LEARN_SVM_OPENCL_DECIDER_H
#define PX_LEARN_SVM_OPENCL_DECIDER_H

#include "compute/compute.h"
#include "learn/svm/points.h"
#include "learn/svm/svm.h"

typedef struct px_decider px_decider;

/* `vectors` are the SVM's, in their order. The arguments must outlive the decider. */
px_decider *px_decider_new(px_opencl *opencl, const px_svm *svm, const px_points *vectors,
                           px_error *error);

/*
 * sums[machine * points->count + point] = the sum, in double, of coefficient * K(vector, point).
 * The points have the vectors' frame and precision.
 */
PX_MUST_USE bool px_decider_sum(px_decider *decider, const px_points *points, double *sums,
                                px_error *error);

void px_decider_free(px_decider *decider);

#endif
