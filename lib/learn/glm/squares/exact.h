/* The squared loss in twice a double's precision, from the data as it was read. */
#ifndef PX_LEARN_GLM_SQUARES_EXACT_H
#define PX_LEARN_GLM_SQUARES_EXACT_H

#include "base/sum.h"
#include "learn/glm/design.h"

/* As px_glm_loss(), which is many times faster. */
PX_MUST_USE bool px_glm_exact_loss(const px_glm_design *design, const px_sum *point, double *loss,
                                   double *gradient, px_error *error);

#endif
