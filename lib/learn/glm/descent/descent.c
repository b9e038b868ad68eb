#include "learn/glm/descent/descent.h"

#include "cluster/collective.h"
#include "learn/glm/descent/lbfgs.h"
#include "learn/glm/descent/newton.h"
#include "learn/glm/loss.h"

/* Losses that count as none: a log loss, and squares as a share of the greatest target's. */
static const double NO_LOG_LOSS = 1e-9, NO_SQUARES = 1e-24;
/* Newton's step widens a separable margin by about 1 for ever, and vanishes at a minimum. */
static const double RESTLESS_SCORE = 0.1;
static const double NO_CURVATURE = 1e-9; /* at the origin it is about 1 over the classes */
static const double CAUTION_PER_FALL = 0.2;
enum { SHORTEST_DIAGONAL_LIFE = 10, LONGEST_FIRST_LIFE = 5 };
enum { MOST_NEWTON_VARIABLES = 600 };
enum { PATIENCE = 100, PATIENCE_WITH_L1 = 50, LONGEST_EASY_FIT = 30 }; /* iterations */

typedef struct {
    const px_glm_design *design;
    px_glm_curvature *curvature;
    px_glm_shape shape;
    bool has_l1;
    size_t age; /* the iterations up to the next survey */
} descent;

static bool evaluate(void *context, const double *point, double *value, double *gradient,
                     px_error *error)
{
    const px_glm_design *d = ((const descent *)context)->design;
    if (!px_glm_loss(d, point, value, gradient, error))
        return false;
    double penalty = 0;
    for (size_t j = 0, at = 0; j < d->features; j++)
        for (size_t k = 0; k < d->width; k++, at++) {
            gradient[at] += d->l2[j] * point[at];
            penalty += d->l2[j] * point[at] * point[at] / 2;
        }
    *value += penalty;
    return true;
}

/* An estimate is used for as long as it took to make. The curvature changes most at first. */
static bool survey(void *context, const double *point, double fall, size_t *lifetime,
                   px_error *error)
{
    descent *s = context;
    double cost;
    if (!px_glm_curvature_measure(s->curvature, s->shape, point, CAUTION_PER_FALL * fall, &cost,
                                  error))
        return false;
    if (s->shape == PX_GLM_DIAGONAL)
        *lifetime = px_max(SHORTEST_DIAGONAL_LIFE, 2 * s->age);
    else if (s->age == 0)
        *lifetime = (size_t)ceil(fmin(cost, LONGEST_FIRST_LIFE));
    else
        *lifetime = px_max((size_t)ceil(cost), s->age / 2);
    s->age += *lifetime;
    return true;
}

static bool precondition(void *context, double *vector, px_error *error)
{
    const descent *s = context;
    const size_t first = s->has_l1 ? s->design->features : 0;
    px_glm_centre_classes(s->design, first, vector);
    if (!px_glm_curvature_divide(s->curvature, vector, error))
        return false;
    px_glm_centre_classes(s->design, first, vector);
    return true;
}

/* Newton's step from a gradient, and how each row's scores follow it. */
typedef struct {
    double *gradient, *step, *changes;
} probe;

static bool take_probe(descent *s, const double *point, const probe *p, px_error *error)
{
    const px_glm_design *d = s->design;
    const double *shifts = p->step + d->features * d->width;
    double loss;
    if (!px_glm_loss(d, point, &loss, p->gradient, error) ||
        !precondition(s, memcpy(p->step, p->gradient, d->order * d->width * sizeof *p->step),
                      error) ||
        !px_tableau_times(d->tableau, p->step, d->width, p->changes, error))
        return false;
    for (size_t i = 0; i < d->rows * d->width; i++)
        p->changes[i] += shifts[i % d->width];
    return true;
}

/*
 * Where only some rows are separable the objective settles, but either their scores never do, or
 * they have gone so far that moving them meets no curvature. The gradient at the origin leans
 * towards every direction that separates, so its step shows the second.
 */
static bool find_separation(descent *s, const double *point, bool *separable, px_error *error)
{
    const px_glm_design *d = s->design;
    const size_t size = d->order * d->width, scores = d->rows * d->width;
    PX_AUTO(px_arena) scratch = {0};
    const double *origin = PX_NEW(&scratch, double, size);
    const probe p = {PX_NEW(&scratch, double, size), PX_NEW(&scratch, double, size),
                     PX_NEW(&scratch, double, scores)};
    double cost, movement = 0;
    if (!px_arena_check(&scratch, error) ||
        !px_glm_curvature_measure(s->curvature, s->shape, point, PX_GLM_EXACTLY, &cost, error) ||
        !take_probe(s, point, &p, error))
        return false;
    for (size_t i = 0; i < scores; i++)
        *separable |= fabs(p.changes[i]) > RESTLESS_SCORE;
    if (!px_cluster_any(d->cluster, separable, error) || !take_probe(s, origin, &p, error))
        return false;
    for (size_t i = 0; i < scores; i++)
        movement += d->shares[i / d->width] * p.changes[i] * p.changes[i];
    if (!px_cluster_add(d->cluster, &movement, 1, error))
        return false;
    *separable |= px_glm_dot(p.gradient, p.step, size) < NO_CURVATURE * movement;
    return true;
}

/* A loose tolerance leaves any fit restless, so the test needs a close one. */
static bool check_minimum(descent *s, const px_glm_settings *settings, const double *point,
                          px_glm_report *report, px_error *error)
{
    static const double LOOSEST = 1e-8;
    double least_share = 1;
    for (size_t i = 0; i < s->design->rows; i++)
        least_share = fmin(least_share, s->design->shares[i]);
    if (!px_cluster_least(s->design->cluster, &least_share, 1, error))
        return false;
    /* A row on the wrong side would cost more than that by itself. */
    bool separable = report->objective < fmax(least_share * M_LN2 / 2, NO_LOG_LOSS);
    if (!separable && report->ending != PX_GLM_CUT_SHORT && settings->tolerance <= LOOSEST &&
        !find_separation(s, point, &separable, error))
        return false;
    if (separable)
        report->ending = PX_GLM_SEPARABLE;
    return true;
}

/* What crawls along a valley may seem to have arrived, so Newton has the last word on hard fits. */
static bool minimise(const descent *s, const px_lbfgs_problem *problem,
                     const px_glm_settings *settings, double *point, px_glm_report *report,
                     px_error *error)
{
    const bool is_small = problem->size <= MOST_NEWTON_VARIABLES;
    px_glm_settings opening = *settings;
    if (is_small)
        opening.iterations = px_min(settings->iterations, s->has_l1 ? PATIENCE_WITH_L1 : PATIENCE);
    if (!px_lbfgs_minimise(problem, &opening, s->design->compute->monitor, point, report, error))
        return false;
    const bool was_easy =
        report->ending == PX_GLM_CONVERGED && !s->has_l1 && report->iterations <= LONGEST_EASY_FIT;
    return !is_small || was_easy ||
           px_glm_newton(s->curvature, settings, problem->enough, point, report, error);
}

bool px_glm_descend(px_glm_curvature *curvature, const px_glm_settings *settings, double *point,
                    px_glm_report *report, px_error *error)
{
    const px_glm_design *d = curvature->design;
    const size_t size = d->order * d->width;
    descent s = {
        .design = d, .curvature = curvature, .has_l1 = settings->lambda * settings->alpha > 0};
    s.shape = s.has_l1 ? PX_GLM_DIAGONAL : px_glm_affordable_shape(d);

    PX_AUTO(px_arena) scratch = {0};
    double *l1 = s.has_l1 ? PX_NEW(&scratch, double, size) : NULL;
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; l1 && i < size; i++)
        l1[i] = d->l1[i / d->width];

    const bool may_separate = !d->targets && settings->lambda == 0;
    const px_lbfgs_problem problem = {
        .size = size,
        .l1 = l1,
        .enough = may_separate ? NO_LOG_LOSS : NO_SQUARES * d->target_reach * d->target_reach,
        .context = &s,
        .evaluate = evaluate,
        .survey = survey,
        .precondition = precondition};
    return minimise(&s, &problem, settings, point, report, error) &&
           (!may_separate || check_minimum(&s, settings, point, report, error));
}
