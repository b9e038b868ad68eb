/* Fits by passes over the rows: logistic regression, and least squares that is too wide to factor.
 */
#ifndef PX_LEARN_GLM_DESCENT_DESCENT_H
#define PX_LEARN_GLM_DESCENT_DESCENT_H

#include "learn/glm/descent/curvature.h"

/* Starts from the point. The curvature's design has its penalty. */
PX_MUST_USE bool px_glm_descend(px_glm_curvature *curvature, const px_glm_settings *settings,
                                double *point, px_glm_report *report, px_error *error);

#endif
