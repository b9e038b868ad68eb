/* The mean loss of a point, without its penalty, in one pass over the rows. */
#ifndef PX_LEARN_GLM_LOSS_H
#define PX_LEARN_GLM_LOSS_H

#include "learn/glm/design.h"

/* The gradient has the point's shape, and may be NULL. Collective. */
PX_MUST_USE bool px_glm_loss(const px_glm_design *design, const double *point, double *loss,
                             double *gradient, px_error *error);

/* For classes: the probabilities that go with each score, of all this rank's rows in turn. */
PX_MUST_USE bool px_glm_chances(const px_glm_design *design, const double *point, double *chances,
                                px_error *error);

#endif
