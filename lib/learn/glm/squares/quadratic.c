/*
 * Coordinate descent on the Gram matrix. It soon finds which coefficients are 0 but crawls where
 * columns are correlated, so now and then Newton's step solves for the others at once.
 */
#include "learn/glm/squares/quadratic.h"

#include "cluster/collective.h"
#include "compute/algebra/lapack.h"
#include "learn/glm/design.h"

#include <float.h>

/* Lets Newton's step exist for collinear columns. Along them it runs until one reaches 0. */
static const double DAMPING = 1e-12;
enum { FEWEST_SWEEPS = 3, COLUMNS_PER_SWEEP = 16 };

typedef struct {
    const px_glm_quadratic *problem;
    size_t order;
    double *point;
    double *gradient; /* of all but the L1 penalty */
    size_t *support, support_size;
    double *step;
    px_matrix hessian; /* on the support */
} lasso;

static const double *gram_row(const lasso *l, size_t j)
{
    return l->problem->gram + j * l->order;
}

static void shift(lasso *l, size_t j, double to)
{
    const double change = to - l->point[j];
    if (change == 0)
        return;
    px_glm_add(l->gradient, change, gram_row(l, j), l->order);
    l->gradient[j] += change * l->problem->l2[j];
    l->point[j] = to;
}

static void sweep(lasso *l)
{
    for (size_t j = 0; j < l->order; j++) {
        const double curvature = fmax(gram_row(l, j)[j] + l->problem->l2[j], DBL_MIN);
        const double pull = curvature * l->point[j] - l->gradient[j], l1 = l->problem->l1[j];
        shift(l, j, (pull - px_clamp(pull, -l1, l1)) / curvature);
    }
}

/* The subgradient of least size. */
static double slope(const lasso *l, size_t j)
{
    const double x = l->point[j], g = l->gradient[j], l1 = l->problem->l1[j];
    return x != 0 ? g + copysign(l1, x) : g - px_clamp(g, -l1, l1);
}

/* Works out the gradient and the support afresh, and returns the steepest slope. */
static double take_stock(lasso *l)
{
    double steepest = 0;
    l->support_size = 0;
    for (size_t j = 0; j < l->order; j++) {
        l->gradient[j] = px_glm_dot(gram_row(l, j), l->point, l->order) - l->problem->moments[j] +
                         l->problem->l2[j] * l->point[j];
        steepest = fmax(steepest, fabs(slope(l, j)));
        if (l->point[j] != 0)
            l->support[l->support_size++] = j;
    }
    return steepest;
}

/* Follows the step until the first coefficient reaches 0, so that the objective falls. */
static void follow_step(lasso *l)
{
    double length = 1;
    size_t blocker = PX_NONE;
    for (size_t a = 0; a < l->support_size; a++) {
        const size_t j = l->support[a];
        const double reach = -l->point[j] / l->step[a];
        if (l->problem->l1[j] > 0 && reach > 0 && reach < length) {
            length = reach;
            blocker = j;
        }
    }
    for (size_t a = 0; a < l->support_size; a++) {
        const size_t j = l->support[a];
        shift(l, j, j == blocker ? 0 : l->point[j] + length * l->step[a]);
    }
}

/* Tries again without each coefficient that has stopped it: a few times, or while that is cheap. */
static bool leap(lasso *l, px_error *error)
{
    static const double FEWEST_TRIES = 8, TRIFLE = 1e8; /* products */
    size_t size = PX_NONE;
    take_stock(l);
    const size_t tries = (size_t)(FEWEST_TRIES + TRIFLE / pow((double)l->support_size + 1, 3));
    for (size_t try = 0; try < tries && l->support_size > 0 && l->support_size < size; try++) {
        size = l->support_size;
        if (!px_matrix_resize(&l->hessian, size, size, error))
            return false;
        for (size_t a = 0; a < size; a++) {
            const size_t j = l->support[a];
            double *row = px_row(&l->hessian, a);
            for (size_t b = 0; b < size; b++)
                row[b] = gram_row(l, j)[l->support[b]];
            row[a] += DAMPING * row[a] + l->problem->l2[j];
            l->step[a] = -slope(l, j);
        }
        bool definite;
        if (!px_cholesky(l->hessian.values, size, &definite, error) ||
            (definite && !px_cholesky_solve(l->hessian.values, size, l->step, 1, error)))
            return false;
        if (definite)
            follow_step(l);
        take_stock(l);
    }
    return true;
}

static bool iterate(lasso *l, px_glm_report *report, px_error *error)
{
    const double level = fmax(l->problem->level, l->problem->share * take_stock(l));
    for (; take_stock(l) > level; report->iterations++) {
        if (report->iterations == l->problem->iterations) {
            report->ending = PX_GLM_CUT_SHORT;
            break;
        }
        for (size_t i = 0; i < FEWEST_SWEEPS + l->support_size / COLUMNS_PER_SWEEP; i++)
            sweep(l);
        if (!leap(l, error))
            return false;
    }
    return true;
}

static bool solve(const px_glm_quadratic *quadratic, double *point, px_glm_report *report,
                  px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    lasso l = {.problem = quadratic,
               .order = quadratic->order,
               .gradient = PX_NEW(&scratch, double, quadratic->order),
               .support = PX_NEW(&scratch, size_t, quadratic->order),
               .step = PX_NEW(&scratch, double, quadratic->order)};
    l.point = point;
    const bool solved = px_arena_check(&scratch, error) && iterate(&l, report, error);
    px_matrix_free(&l.hessian);
    return solved;
}

bool px_glm_quadratic_solve(const px_glm_quadratic *quadratic, double *point, px_glm_report *report,
                            px_error *error)
{
    px_cluster *cluster = quadratic->cluster;
    return (!px_is_first_rank(cluster) || solve(quadratic, point, report, error)) &&
           px_cluster_broadcast(cluster, 0, point, quadratic->order * sizeof *point, error);
}
