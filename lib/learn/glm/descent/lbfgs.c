#include "learn/glm/descent/lbfgs.h"

#include "learn/glm/design.h"

#include <inttypes.h>

enum { MEMORY = 12, MOST_TRIALS = 40 };
static const double ENOUGH_OF_THE_PROMISE = 1e-4;
/* A preconditioner that must shrink more is so far out that a small promise proves nothing. */
static const double LEAST_TRUSTED_SCALE = 0.01;
static const double ROUNDING = 1e-14; /* of the objective */

typedef struct {
    double *point, *gradient; /* of the smooth part */
    double objective;
} place;

typedef struct {
    const px_lbfgs_problem *problem;
    size_t size;
    place here, trial;
    double *slope; /* the subgradient of least norm */
    double *direction, *spare;
    double *free; /* with L1: 0 for the variables that their penalty holds at 0, and else 1 */
    double *steps[MEMORY], *changes[MEMORY]; /* of the point and the gradient, newest first */
    size_t pairs;
    double
        fall; /* of the objective in the last step, had that kept its rate for its whole length */
    double scale; /* of the preconditioner */
} search;

static bool make_room(search *s, px_arena *arena, px_error *error)
{
    double **vectors[] = {&s->here.point, &s->here.gradient, &s->trial.point, &s->trial.gradient,
                          &s->slope,      &s->direction,     &s->spare};
    for (size_t i = 0; i < PX_LENGTH(vectors); i++)
        *vectors[i] = PX_NEW(arena, double, s->size);
    for (size_t i = 0; i < MEMORY; i++) {
        s->steps[i] = PX_NEW(arena, double, s->size);
        s->changes[i] = PX_NEW(arena, double, s->size);
    }
    s->free = s->problem->l1 ? PX_NEW(arena, double, s->size) : NULL;
    return px_arena_check(arena, error);
}

static bool evaluate(const search *s, place *at, px_error *error)
{
    const px_lbfgs_problem *p = s->problem;
    if (!p->evaluate(p->context, at->point, &at->objective, at->gradient, error))
        return false;
    double penalty = 0;
    for (size_t i = 0; p->l1 && i < s->size; i++)
        penalty += p->l1[i] * fabs(at->point[i]);
    at->objective += penalty;
    return true;
}

static void find_slope(search *s)
{
    const double *l1 = s->problem->l1;
    memcpy(s->slope, s->here.gradient, s->size * sizeof *s->slope);
    for (size_t i = 0; l1 && i < s->size; i++) {
        const double x = s->here.point[i];
        s->slope[i] += x != 0 ? copysign(l1[i], x) : -px_clamp(s->slope[i], -l1[i], l1[i]);
        s->free[i] = x != 0 || s->slope[i] != 0 || l1[i] == 0;
    }
}

static void confine(const search *s, double *vector)
{
    for (size_t i = 0; s->free && i < s->size; i++)
        vector[i] *= s->free[i];
}

/* The vector as the free variables see it. */
static const double *confined(const search *s, const double *vector)
{
    if (!s->free)
        return vector;
    confine(s, memcpy(s->spare, vector, s->size * sizeof *vector));
    return s->spare;
}

/* Applies the preconditioner, scaled to the curvature that the newest step has met. */
static bool precondition(search *s, double newest_curvature, px_error *error)
{
    const px_lbfgs_problem *p = s->problem;
    if (!p->precondition(p->context, s->direction, error))
        return false;
    confine(s, s->direction);
    s->scale = 1;
    if (newest_curvature <= 0)
        return true;
    confine(s, memcpy(s->spare, s->changes[0], s->size * sizeof *s->spare));
    if (!p->precondition(p->context, s->spare, error))
        return false;
    confine(s, s->spare);
    s->scale = newest_curvature / px_glm_dot(s->spare, s->changes[0], s->size);
    for (size_t i = 0; i < s->size; i++)
        s->direction[i] *= s->scale;
    return true;
}

/* Nocedal's two loops, among the free variables. A pair without curvature there is passed over. */
static bool find_direction(search *s, px_error *error)
{
    double curvatures[MEMORY] = {0}, amounts[MEMORY] = {0}, *d = s->direction;
    for (size_t i = 0; i < s->size; i++)
        d[i] = -s->slope[i];
    for (size_t m = 0; m < s->pairs; m++) {
        const double *change = confined(s, s->changes[m]);
        curvatures[m] = px_glm_dot(s->steps[m], change, s->size);
        if (curvatures[m] > 0) {
            amounts[m] = px_glm_dot(s->steps[m], d, s->size) / curvatures[m];
            px_glm_add(d, -amounts[m], change, s->size);
        }
    }
    if (!precondition(s, curvatures[0], error))
        return false;
    for (size_t m = s->pairs; m-- > 0;)
        if (curvatures[m] > 0)
            px_glm_add(d, amounts[m] - px_glm_dot(s->changes[m], d, s->size) / curvatures[m],
                       confined(s, s->steps[m]), s->size);
    return true;
}

/* Stays within the orthant. Returns the fall that the slope predicts. */
static double place_trial(search *s, double length)
{
    const double *l1 = s->problem->l1, *from = s->here.point;
    double fall = 0;
    for (size_t i = 0; i < s->size; i++) {
        double to = from[i] + length * s->direction[i];
        if (l1 && l1[i] > 0 && to * (from[i] != 0 ? from[i] : -s->slope[i]) <= 0)
            to = 0;
        s->trial.point[i] = to;
        fall -= s->slope[i] * (to - from[i]);
    }
    return fall;
}

static void move(search *s)
{
    double *step = s->steps[MEMORY - 1], *change = s->changes[MEMORY - 1];
    for (size_t i = 0; i < s->size; i++) {
        step[i] = s->trial.point[i] - s->here.point[i];
        change[i] = s->trial.gradient[i] - s->here.gradient[i];
    }
    for (size_t m = MEMORY - 1; m > 0; m--) {
        s->steps[m] = s->steps[m - 1];
        s->changes[m] = s->changes[m - 1];
    }
    s->steps[0] = step;
    s->changes[0] = change;
    s->pairs = px_min(s->pairs + 1, MEMORY);

    const place left = s->here;
    s->here = s->trial;
    s->trial = left;
}

/* Backtracks to the least of a parabola, until Armijo's rule is met. */
static bool search_line(search *s, bool *moved, px_error *error)
{
    double length = 1;
    *moved = false;
    for (size_t trial = 0; trial < MOST_TRIALS && !*moved; trial++) {
        const double promise = place_trial(s, length);
        double shrink = 0.5;
        if (promise > 0) {
            if (!evaluate(s, &s->trial, error))
                return false;
            const double fall = s->here.objective - s->trial.objective;
            *moved = fall >= ENOUGH_OF_THE_PROMISE * promise;
            s->fall = fmin(fabs(fall) / length, s->here.objective);
            shrink = fmin(fmax(promise / (2 * (promise - fall)), 0.1), 0.5);
        }
        length *= shrink;
    }
    if (*moved)
        move(s);
    return true;
}

void px_glm_tell_iteration(const px_monitor *monitor, uint64_t iteration, double objective)
{
    px_progress(monitor, NAN, "iteration %" PRIu64 ", objective %.8g", iteration, objective);
    px_tell(monitor, PX_DETAIL, "iteration %" PRIu64 ": objective %.12g", iteration, objective);
}

static bool iterate(search *s, const px_glm_settings *settings, const px_monitor *monitor,
                    px_glm_report *report, px_error *error)
{
    const px_lbfgs_problem *p = s->problem;
    size_t lifetime = 0;
    bool was_close = false; /* one modest promise may be chance, so it takes two */
    while (s->here.objective > p->enough) {
        const bool is_fresh = lifetime == 0, is_last = report->iterations == settings->iterations;
        if (is_fresh && !p->survey(p->context, s->here.point, s->fall, &lifetime, error))
            return false;
        s->pairs = is_fresh ? 0 : s->pairs;
        find_slope(s);
        if (!find_direction(s, error))
            return false;
        const double promise = -px_glm_dot(s->slope, s->direction, s->size) / 2 / s->here.objective;
        const bool is_close = promise <= settings->tolerance;
        if ((is_close || promise <= ROUNDING) && s->scale < LEAST_TRUSTED_SCALE) {
            lifetime = 0;
            continue;
        }
        if (promise <= ROUNDING || (is_close && (was_close || is_last)))
            return true;
        if (is_last) {
            report->ending = PX_GLM_CUT_SHORT;
            return true;
        }
        bool moved;
        if (!search_line(s, &moved, error))
            return false;
        if (!moved && (is_fresh || is_close)) {
            report->ending = is_close ? PX_GLM_CONVERGED : PX_GLM_STALLED;
            return true;
        }
        was_close = is_close;
        lifetime = moved ? lifetime - 1 : 0;
        report->iterations += moved;
        px_glm_tell_iteration(monitor, report->iterations, s->here.objective);
    }
    return true;
}

bool px_lbfgs_minimise(const px_lbfgs_problem *problem, const px_glm_settings *settings,
                       const px_monitor *monitor, double *point, px_glm_report *report,
                       px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    search s = {.problem = problem, .size = problem->size};
    if (!make_room(&s, &scratch, error))
        return false;
    memcpy(s.here.point, point, s.size * sizeof *point);
    if (!evaluate(&s, &s.here, error) || !iterate(&s, settings, monitor, report, error))
        return false;
    memcpy(point, s.here.point, s.size * sizeof *point);
    report->objective = s.here.objective;
    return true;
}
