/*
 * An estimate of the Hessian, factored, as a preconditioner. The Hessian of the log loss is a sum
 * over pairs of classes of Gram matrices, in which a row weighs the product of its two
 * probabilities. Few rows weigh much in any one, so a sample by weight comes close.
 */
#ifndef PX_LEARN_GLM_DESCENT_CURVATURE_H
#define PX_LEARN_GLM_DESCENT_CURVATURE_H

#include "learn/glm/design.h"

typedef enum {
    PX_GLM_DIAGONAL,
    PX_GLM_BY_CLASS, /* a matrix for each score, with nothing between them */
    PX_GLM_WHOLE
} px_glm_shape;

/* Set `design` in a zeroed one. */
typedef struct {
    const px_glm_design *design;
    px_glm_shape shape;
    px_matrix factors; /* one a row; by class there may be one for all */
    double *chances;   /* of each score and row */
    double *norms;     /* of the rows of U, squared */
    double *weights, *sides;
    uint32_t *sample;
    px_matrix gram;
    px_arena arena;
} px_glm_curvature;

/* The richest shape that is likely to repay its making. */
px_glm_shape px_glm_affordable_shape(const px_glm_design *design);

/* Measures it at the point, from all rows if `exactly`. The cost is in passes over the data. */
PX_MUST_USE bool px_glm_curvature_measure(px_glm_curvature *curvature, px_glm_shape shape,
                                          const double *point, bool exactly, double *cost,
                                          px_error *error);

/* Multiplies a vector of the point's shape by the inverse. */
PX_MUST_USE bool px_glm_curvature_divide(const px_glm_curvature *curvature, double *vector,
                                         px_error *error);

void px_glm_curvature_free(px_glm_curvature *curvature);

#endif
