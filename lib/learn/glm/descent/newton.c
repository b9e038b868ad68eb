#include "learn/glm/descent/newton.h"

#include "learn/glm/descent/lbfgs.h"
#include "learn/glm/loss.h"
#include "learn/glm/squares/quadratic.h"

enum { MOST_HALVINGS = 80, MOST_INNER_ITERATIONS = 20 };
static const double ENOUGH_OF_THE_PROMISE = 1e-4, INNER_SHARE = 1e-4;
static const double ROUNDING = 1e-13; /* of the objective */
static const double LEAST_CURVATURE = 1e-16;

typedef struct {
    const px_glm_design *design;
    px_glm_curvature *curvature;
    size_t size;
    double *point, objective;
    double *gradient; /* of the loss alone */
    double *step, *trial, *moments;
    double *l1, *l2; /* for each variable */
} newton;

static bool make_room(newton *n, px_arena *arena, px_error *error)
{
    double **vectors[] = {&n->gradient, &n->step, &n->trial, &n->moments, &n->l1, &n->l2};
    for (size_t i = 0; i < PX_LENGTH(vectors); i++)
        *vectors[i] = PX_NEW(arena, double, n->size);
    if (!px_arena_check(arena, error))
        return false;
    for (size_t i = 0; i < n->size; i++) {
        n->l1[i] = n->design->l1[i / n->design->width];
        n->l2[i] = n->design->l2[i / n->design->width];
    }
    return true;
}

static bool evaluate(const newton *n, const double *point, double *objective, px_error *error)
{
    if (!px_glm_loss(n->design, point, objective, n->gradient, error))
        return false;
    *objective += px_glm_penalty(n->design, point);
    return true;
}

static bool find_smooth_step(const newton *n, px_error *error)
{
    double cost;
    for (size_t i = 0; i < n->size; i++)
        n->step[i] = -n->gradient[i] - n->l2[i] * n->point[i];
    px_glm_centre_classes(n->design, 0, n->step);
    if (!px_glm_curvature_measure(n->curvature, PX_GLM_WHOLE, n->point, PX_GLM_EXACTLY, &cost,
                                  error) ||
        !px_glm_curvature_divide(n->curvature, n->step, error))
        return false;
    px_glm_centre_classes(n->design, 0, n->step);
    return true;
}

static bool find_proximal_step(const newton *n, px_error *error)
{
    double *hessian = px_glm_hessian(n->curvature, n->point, error);
    if (!hessian)
        return false;
    for (size_t i = 0; i < n->size; i++) {
        hessian[i * n->size + i] += LEAST_CURVATURE;
        n->moments[i] = px_glm_dot(hessian + i * n->size, n->point, n->size) - n->gradient[i];
    }
    const px_glm_quadratic model = {.order = n->size,
                                    .gram = hessian,
                                    .moments = n->moments,
                                    .l1 = n->l1,
                                    .l2 = n->l2,
                                    .share = INNER_SHARE,
                                    .iterations = MOST_INNER_ITERATIONS,
                                    .cluster = n->design->cluster};
    memcpy(n->step, n->point, n->size * sizeof *n->step);
    if (!px_glm_quadratic_solve(&model, n->step, &(px_glm_report){0}, error))
        return false;
    px_glm_add(n->step, -1, n->point, n->size);
    px_glm_centre_classes(n->design, n->design->features, n->step);
    return true;
}

/* By convexity a short step gains at least its share of this. */
static double promise_of_step(const newton *n)
{
    double promise = 0;
    for (size_t i = 0; i < n->size; i++) {
        const double x = n->point[i], step = n->step[i];
        promise -= (n->gradient[i] + n->l2[i] * x) * step + n->l1[i] * (fabs(x + step) - fabs(x));
    }
    return promise;
}

/* Halves the step until Armijo's rule is met. If it never is, the gradient is spoilt. */
static bool search_line(newton *n, double promise, int trials, bool *moved, px_error *error)
{
    *moved = false;
    for (int trial = 0; trial < trials && !*moved; trial++) {
        const double length = ldexp(1, -trial);
        double objective;
        px_glm_add(memcpy(n->trial, n->point, n->size * sizeof *n->trial), length, n->step,
                   n->size);
        if (!evaluate(n, n->trial, &objective, error))
            return false;
        *moved = n->objective - objective > ENOUGH_OF_THE_PROMISE * length * fmax(promise, 0);
        if (*moved) {
            memcpy(n->point, n->trial, n->size * sizeof *n->point);
            n->objective = objective;
        }
    }
    return true;
}

static bool iterate(newton *n, const px_glm_settings *settings, double enough,
                    px_glm_report *report, px_error *error)
{
    const bool has_l1 = settings->lambda * settings->alpha > 0;
    report->ending = PX_GLM_CONVERGED;
    for (bool is_close = false; !is_close && n->objective > enough;) {
        if (!(has_l1 ? find_proximal_step : find_smooth_step)(n, error))
            return false;
        const double promise = promise_of_step(n);
        const bool is_last = report->iterations == settings->iterations;
        bool moved = false;
        is_close = fabs(promise) / 2 <= fmax(settings->tolerance, ROUNDING) * n->objective;
        if (!is_last && !search_line(n, promise, is_close ? 1 : MOST_HALVINGS, &moved, error))
            return false;
        if (!moved) {
            if (!is_close)
                report->ending = is_last ? PX_GLM_CUT_SHORT : PX_GLM_STALLED;
            return true;
        }
        px_glm_tell_iteration(n->design->compute->monitor, ++report->iterations, n->objective);
    }
    return true;
}

bool px_glm_newton(px_glm_curvature *curvature, const px_glm_settings *settings, double enough,
                   double *point, px_glm_report *report, px_error *error)
{
    const px_glm_design *d = curvature->design;
    PX_AUTO(px_arena) scratch = {0};
    newton n = {.design = d, .curvature = curvature, .size = d->order * d->width};
    n.point = point;
    if (!make_room(&n, &scratch, error) || !evaluate(&n, point, &n.objective, error) ||
        !iterate(&n, settings, enough, report, error))
        return false;
    report->objective = n.objective;
    return true;
}
