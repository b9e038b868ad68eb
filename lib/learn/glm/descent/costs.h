/* What an estimate of the Hessian costs, and so which to make. The ranks play no part in that. */
#ifndef PX_LEARN_GLM_DESCENT_COSTS_H
#define PX_LEARN_GLM_DESCENT_COSTS_H

#include "learn/glm/design.h"

typedef enum {
    PX_GLM_DIAGONAL,
    PX_GLM_BY_CLASS, /* a matrix for each score, with nothing between them */
    PX_GLM_WHOLE
} px_glm_shape;

/* The richest shape that is likely to repay its making. */
px_glm_shape px_glm_affordable_shape(const px_glm_design *design);

/* In passes over the rows. */
double px_glm_cost_of_measuring(const px_glm_design *design, px_glm_shape shape);

/* The rows in the samples of all the Gram matrices together. */
double px_glm_sample_size(const px_glm_design *design);

bool px_glm_needs_sample(const px_glm_design *design, px_glm_shape shape);

#endif
