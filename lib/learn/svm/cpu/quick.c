/* The loops in float, for the RBF kernel of dense points. */
#define PX_REAL_BYTES 4
#include "learn/svm/cpu/accumulate.h"
#include "learn/svm/cpu/steps.h"
#include "learn/svm/cpu/tiles.h"
#include "learn/svm/cpu/violators.h"

/* 2^x, for x up to about 0. It stops short of the subnormals, which are slow. */
PX_INLINE reals power_of_two(reals x)
{
    /* Fitted on [-1/2, 1/2], to 2.2e-9. */
    static const real terms[] = {0.000153707048F,
                                 0.00133998483F,
                                 0.00961837325F,
                                 0.0555032904F,
                                 0.240226485F,
                                 0.693147206F,
                                 1};
    static const real rounder = 0x1.8p23F; /* adding it leaves a whole number in the low bits */
    x = greater(x, splat(-100));
    const reals rounded = x + rounder, fraction = x - (rounded - rounder);
    const reals sum = polynomial(terms, PX_LENGTH(terms), fraction);
    return (reals)((words)sum + ((words)rounded << FRACTION_BITS));
}

static void rows(const px_probes *probes, const px_points *points, const uint32_t *list,
                 size_t first, size_t end, void *const *results)
{
    (void)list;
    const double scale = 2 * M_LOG2E * points->frame->kernel.gamma;
    const size_t count = probes->count;
    real probe_lifts[PX_MOST_PROBES];
    for (size_t i = 0; i < count; i++)
        probe_lifts[i] = (real)(scale * probes->points->lifts[probes->picks[i]]);

    for (size_t j = first; j < end; j += PX_PANEL) {
        panel_row dots[PX_MOST_PROBES], lifts;
        multiply_panel(probes, points, j, false, dots);
        UNROLL (lane, PX_PANEL)
            lifts[lane / LANES][lane % LANES] = (real)(scale * points->lifts[j + lane]);
        for (size_t i = 0; i < count; i++) {
            reals *to = (reals *)((real *)results[i] + j);
            const reals lift = splat(probe_lifts[i]);
            UNROLL (v, ACROSS)
                to[v] = power_of_two(multiply_add(dots[i][v], splat((real)scale), lifts[v] + lift));
        }
    }
}

const px_loops PX_SIMD_NAME(px_quick) = {pack, rows, accumulate, survey, mirror, optimise};
