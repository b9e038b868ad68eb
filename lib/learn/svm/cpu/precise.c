/* The loops in double, for every kernel, and for sparse points too. */
#define PX_REAL_BYTES 8
#include "compute/exponential.h"
#include "learn/svm/cpu/accumulate.h"
#include "learn/svm/cpu/steps.h"
#include "learn/svm/cpu/tiles.h"
#include "learn/svm/cpu/violators.h"

/* e^x, for x up to about 0. What would be tiny is 0, and NaN stays NaN. */
PX_INLINE reals exponential(reals x)
{
    static const real least = -600;
    return (reals)((words)bare_exponential(x) & ~(words)(x < least));
}

PX_INLINE reals hyperbolic_tangent(reals x)
{
    const reals decay = exponential(-2 * px_absolute(x));
    return (reals)((words)((1 - decay) / (1 + decay)) | ((words)x & (words)splat(-0.0)));
}

PX_INLINE reals whole_power(reals base, unsigned degree)
{
    reals result = splat(1);
    for (; degree > 0; degree /= 2, base *= base)
        if (degree % 2 == 1)
            result *= base;
    return result;
}

/* From the squared distance for RBF, and otherwise from u.v and the sum of the lifts. */
PX_INLINE reals kernel_value(px_svm_kernel kernel, reals product, reals lifts)
{
    switch (kernel.shape) {
    case PX_RBF: return exponential(-kernel.gamma * product);
    case PX_LINEAR: return product + lifts;
    case PX_POLYNOMIAL:
        return whole_power(kernel.gamma * (product + lifts) + kernel.coef0, kernel.degree);
    default: return hyperbolic_tangent(kernel.gamma * (product + lifts) + kernel.coef0);
    }
}

/* Far from the centre the lifts would cancel, and the two rows are merged instead. */
static void dots_to_distances(const px_probes *probes, px_entries point, double lift, double gamma,
                              double *dots)
{
    static const double farthest = 1e4; /* an exponent, which leaves the result 12 digits */
    for (size_t i = 0; i < probes->count; i++) {
        const double lifts = probes->points->lifts[probes->picks[i]] + lift;
        if (-gamma * lifts < farthest)
            dots[i] = -2 * (dots[i] + lifts);
        else
            dots[i] = px_sparse_distance(px_data_entries(&probes->points->sparse, probes->picks[i]),
                                         point);
    }
}

static void multiply_sparse(const px_probes *probes, const px_points *points, const size_t *places,
                            panel_row *results)
{
    const px_svm_kernel kernel = points->frame->kernel;
    for (size_t lane = 0; lane < PX_PANEL; lane++) {
        const px_entries point = px_data_entries(&points->sparse, places[lane]);
        double column[PX_MOST_PROBES];
        memset(column, 0, probes->count * sizeof *column);
        px_postings_multiply(&probes->postings, point, column);
        if (kernel.shape == PX_RBF)
            dots_to_distances(probes, point, points->lifts[places[lane]], kernel.gamma, column);
        for (size_t i = 0; i < probes->count; i++)
            results[i][lane / LANES][lane % LANES] = column[i];
    }
}

static void rows(const px_probes *probes, const px_points *points, const uint32_t *list,
                 size_t first, size_t end, void *const *results)
{
    const px_svm_kernel kernel = points->frame->kernel;
    for (size_t j = first; j < end; j += PX_PANEL) {
        panel_row products[PX_MOST_PROBES], lifts;
        size_t places[PX_PANEL];
        for (size_t lane = 0; lane < PX_PANEL; lane++) {
            places[lane] = list ? list[j + lane] : j + lane;
            lifts[lane / LANES][lane % LANES] = points->lifts[places[lane]];
        }
        if (points->frame->sparse)
            multiply_sparse(probes, points, places, products);
        else if (kernel.shape == PX_RBF)
            multiply_panel(probes, points, j, true, products);
        else
            multiply_panel(probes, points, j, false, products);
        for (size_t i = 0; i < probes->count; i++) {
            reals *to = (reals *)((real *)results[i] + j);
            const reals lift = splat(probes->points->lifts[probes->picks[i]]);
            UNROLL (v, ACROSS)
                to[v] = kernel_value(kernel, products[i][v], lifts[v] + lift);
        }
    }
}

const px_loops PX_SIMD_NAME(px_precise) = {pack, rows, accumulate, survey, mirror, optimise};
