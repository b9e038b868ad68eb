/* The least of x' G x / 2 - m' x, plus for each variable l1 |x| + l2 x^2 / 2. */
#ifndef PX_LEARN_GLM_SQUARES_QUADRATIC_H
#define PX_LEARN_GLM_SQUARES_QUADRATIC_H

#include "learn/glm/glm.h"

typedef struct {
    size_t order;
    const double *gram, *moments; /* G and m */
    const double *l1, *l2;
    /* It is solved when no slope is above the level, or above a share of the steepest at first. */
    double level, share;
    uint64_t iterations;
    px_cluster *cluster; /* whose first rank solves it for all; or NULL */
} px_glm_quadratic;

/* Starts from the point. Sets the report's iterations and ending, on the first rank. */
PX_MUST_USE bool px_glm_quadratic_solve(const px_glm_quadratic *quadratic, double *point,
                                        px_glm_report *report, px_error *error);

#endif
