/* Solves the normal equations, and refines the answer by residuals from the rows themselves. */
#include "learn/glm/loss.h"
#include "learn/glm/squares/exact.h"
#include "learn/glm/squares/inverse.h"

/* Residuals in double leave an error of about 1e-16 over the least eigenvalue. */
static const double WELL_CONDITIONED = 1e-5;
static const double SETTLED = 1e-14; /* a step, as a share of its coefficient */
enum { MOST_REFINEMENTS = 10 };

/*
 * The point moves in twice the precision, or the rounding of its large coefficients would swamp the
 * small ones. Says whether each has settled.
 */
static bool take_step(px_sum *precise, double *point, const double *step, size_t count)
{
    bool has_settled = true;
    for (size_t j = 0; j < count; j++) {
        const double lost = precise[j].lost;
        precise[j].lost = 0;
        px_sum_add(&precise[j], lost - step[j]);
        point[j] = precise[j].rounded;
        has_settled &= fabs(step[j]) <= SETTLED * fabs(point[j]);
    }
    return has_settled;
}

static bool refine(const px_glm_design *d, const px_glm_inverse *inverse, double *point,
                   double *objective, px_error *error)
{
    const bool is_easy = inverse->least_eigenvalue >= WELL_CONDITIONED;
    PX_AUTO(px_arena) scratch = {0};
    double *gradient = PX_NEW(&scratch, double, d->order);
    double *step = PX_NEW(&scratch, double, d->order);
    px_sum *precise = PX_NEW(&scratch, px_sum, d->order);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t j = 0; j < d->order; j++)
        precise[j].rounded = point[j];
    for (size_t round = 0; round < (is_easy ? 1 : MOST_REFINEMENTS); round++) {
        double loss;
        if (!(is_easy ? px_glm_loss(d, point, &loss, gradient, error)
                      : px_glm_exact_loss(d, precise, &loss, gradient, error)))
            return false;
        for (size_t j = 0; j < d->order; j++)
            step[j] = gradient[j] += d->l2[j] * point[j];
        if (!px_glm_inverse_apply(inverse, step, error))
            return false;
        const double fall = px_glm_dot(gradient, step, d->order) / 2;
        *objective = fmax(loss + px_glm_penalty(d, point) - fall, 0);
        if (take_step(precise, point, step, d->order))
            break;
    }
    return true;
}

/* A text column's indicators sum to 1 by our own doing, so one of them is not worth a word. */
static void excuse_indicators(const px_encoding *encoding, bool *is_dependent)
{
    for (size_t i = 0; i < encoding->input_names.count; i++) {
        const px_input *input = &encoding->inputs[i];
        size_t end = input->categories.count;
        while (end > 0 && !is_dependent[end - 1])
            end--;
        if (end > 0)
            is_dependent[end - 1] = false;
        is_dependent += px_input_width(input);
    }
}

static bool report_dependents(const px_glm_design *d, px_glm_inverse *inverse,
                              px_glm_report *report, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *is_dependent = PX_NEW(&scratch, bool, d->order);
    if (!px_arena_check(&scratch, error))
        return false;
    px_glm_find_dependents(inverse, is_dependent);
    excuse_indicators(&d->dataset->encoding, is_dependent);
    for (size_t j = 0; j < d->features; j++)
        if ((is_dependent[j] || d->is_constant[j]) &&
            report->dependent_count++ < PX_MOST_NAMED_DEPENDENTS)
            report->dependents[report->dependent_count - 1] = j;
    return true;
}

bool px_glm_ridge(px_glm_squares *squares, const px_glm_settings *settings, double *point,
                  px_glm_report *report, px_error *error)
{
    const px_glm_design *d = squares->design;
    PX_AUTO(px_glm_inverse) inverse = {0};
    if (!px_glm_invert(&inverse, squares, error))
        return false;
    /* The moments are too coarse for a badly conditioned matrix, which starts from nothing. */
    if (inverse.least_eigenvalue == 0)
        memset(point, 0, d->order * sizeof *point);
    else if (!px_glm_inverse_apply(
                 &inverse, memcpy(point, squares->moments, d->order * sizeof *point), error))
        return false;
    return refine(d, &inverse, point, &report->objective, error) &&
           (!px_is_first_rank(d->cluster) || (settings->lambda > 0 && inverse.rank == d->order) ||
            report_dependents(d, &inverse, report, error));
}
