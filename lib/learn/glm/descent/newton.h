/*
 * Newton's method with the exact Hessian, and proximal where there is an L1 penalty. Its steps are
 * dear, but outliers, rare classes and correlated columns do not slow it as they do L-BFGS.
 */
#ifndef PX_LEARN_GLM_DESCENT_NEWTON_H
#define PX_LEARN_GLM_DESCENT_NEWTON_H

#include "learn/glm/descent/curvature.h"

/* Goes on from the point and the report. An objective of `enough` counts as 0. */
PX_MUST_USE bool px_glm_newton(px_glm_curvature *curvature, const px_glm_settings *settings,
                               double enough, double *point, px_glm_report *report,
                               px_error *error);

#endif
