/* Least squares with an L1 penalty, from the Gram matrix. */
#include "learn/glm/loss.h"
#include "learn/glm/squares/quadratic.h"
#include "learn/glm/squares/squares.h"

static const double ROUNDING = 1e-14;

bool px_glm_lasso(px_glm_squares *squares, const px_glm_settings *settings, double *point,
                  px_glm_report *report, px_error *error)
{
    const px_glm_design *d = squares->design;
    if (!px_glm_need_gram(squares, error))
        return false;
    const px_glm_quadratic quadratic = {.order = d->order,
                                        .gram = squares->gram,
                                        .moments = squares->moments,
                                        .l1 = d->l1,
                                        .l2 = d->l2,
                                        .level =
                                            fmax(settings->tolerance, ROUNDING) * d->target_reach,
                                        .iterations = settings->iterations,
                                        .cluster = d->cluster};
    if (!px_glm_quadratic_solve(&quadratic, point, report, error) ||
        !px_glm_loss(d, point, &report->objective, NULL, error))
        return false;
    report->objective += px_glm_penalty(d, point);
    return true;
}
