/* Evaluates formulas at separate points, where each candidate has a scenario of its own. */
#ifndef PX_FORMULA_POINTWISE_H
#define PX_FORMULA_POINTWISE_H

#include "formula/evaluator.h"

/* A point is a row with this many of each kind of input, in this order. */
typedef struct {
    size_t variables, uncertain, outputs;
} px_point_layout;

typedef struct px_pointwise px_pointwise;

/* It borrows only `compute`. */
px_pointwise *px_pointwise_new(const px_graph *graph, const px_target *targets, size_t count,
                               px_point_layout layout, px_compute *compute, px_error *error);

/* Makes `values` the targets' values at each point. */
PX_MUST_USE bool px_pointwise_run(px_pointwise *pointwise, const px_matrix *points,
                                  px_matrix *values, px_error *error);

void px_pointwise_free(px_pointwise *pointwise);

#endif
