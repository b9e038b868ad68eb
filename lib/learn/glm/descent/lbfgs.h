/*
 * L-BFGS, which becomes OWL-QN where there is an L1 penalty. liblbfgs has both, but takes neither a
 * preconditioner nor a penalty for each variable.
 */
#ifndef PX_LEARN_GLM_DESCENT_LBFGS_H
#define PX_LEARN_GLM_DESCENT_LBFGS_H

#include "learn/glm/glm.h"

/* Minimise a smooth convex function, which is never negative, plus the sum of l1[i] |x[i]|. */
typedef struct {
    size_t size;
    const double *l1; /* or NULL */
    double enough;    /* an objective that counts as 0 */

    void *context;
    bool (*evaluate)(void *context, const double *point, double *value, double *gradient,
                     px_error *error);
    /* Fits the preconditioner to the point, where a step may gain about `fall`; and says for how
     * many iterations to keep it. */
    bool (*survey)(void *context, const double *point, double fall, size_t *lifetime,
                   px_error *error);
    /* Multiplies the vector by an estimate of the inverse Hessian. */
    bool (*precondition)(void *context, double *vector, px_error *error);
} px_lbfgs_problem;

/* Moves the point until a step promises less than the tolerance, as a share of the objective. */
PX_MUST_USE bool px_lbfgs_minimise(const px_lbfgs_problem *problem, const px_glm_settings *settings,
                                   const px_monitor *monitor, double *point, px_glm_report *report,
                                   px_error *error);

void px_glm_tell_iteration(const px_monitor *monitor, uint64_t iteration, double objective);

#endif
