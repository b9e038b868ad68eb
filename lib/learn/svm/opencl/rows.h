/* Points on a device, and the rows of their kernel matrix: kernels/svm_rows.cl. */
#ifndef PX_LEARN_SVM_OPENCL_ROWS_H
#define PX_LEARN_SVM_OPENCL_ROWS_H

#include "learn/svm/dual.h"
#include "learn/svm/opencl/program.h"

typedef struct {
    px_buffer starts, indices, values;
} px_device_lists;

void px_device_lists_free(px_device_lists *lists);

typedef struct {
    const px_points *host;
    px_buffer function, lifts;
    px_buffer panels;                     /* where dense */
    px_device_lists by_point, by_feature; /* otherwise */
} px_device_points;

/* Fills zeroed or used ones. The host's points must live as long as they are used. */
PX_MUST_USE bool px_device_points_fill(px_opencl *opencl, px_device_points *device,
                                       const px_points *points, px_error *error);
void px_device_points_free(px_device_points *device);

/* The multiplications that a value of the kernel takes, roughly and at least 1. */
double px_value_cost(const px_points *points);

/* The rows to compute. The device holds their count, and a px_order for each. */
typedef struct {
    px_buffer count, pairs;
    size_t most;
    const px_device_points *points;
    const px_buffer *packed; /* where dense: panels of those points, in order */
} px_orders;

PX_MUST_USE bool px_rows_routine(const px_svm_program *program, px_routine *routine,
                                 px_error *error);

/* Starts to fill the ordered slots of `rows`, whose columns are the points of both sides. */
PX_MUST_USE bool px_rows_start(px_opencl *opencl, const px_routine *routine,
                               const px_orders *orders, const px_device_points *points,
                               const px_side sides[2], const px_buffer *rows, px_error *error);

#endif
