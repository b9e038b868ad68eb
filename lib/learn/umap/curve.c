#include "learn/umap/curve.h"

#include <math.h>

enum { POINTS = 300, STEPS = 60 };
static const double FARTHEST = 3, DAMPING = 0.5;

/* Gauss and Newton's method, on log a and b. */
px_likeness px_fit_likeness(double min_dist)
{
    px_likeness curve = {1, 1};
    for (size_t step = 0; step < STEPS; step++) {
        double aa = 0, ab = 0, bb = 0, a_miss = 0, b_miss = 0;
        for (size_t i = 1; i < POINTS; i++) {
            const double d = FARTHEST * (double)i / (POINTS - 1);
            const double value = 1 / (1 + curve.a * pow(d, 2 * curve.b));
            const double miss = fmin(1, exp(min_dist - d)) - value;
            const double by_a = value * (value - 1), by_b = by_a * 2 * log(d);
            aa += by_a * by_a;
            ab += by_a * by_b;
            bb += by_b * by_b;
            a_miss += by_a * miss;
            b_miss += by_b * miss;
        }
        const double scale = DAMPING / (aa * bb - ab * ab);
        curve.a *= exp(scale * (bb * a_miss - ab * b_miss));
        curve.b += scale * (aa * b_miss - ab * a_miss);
    }
    return curve;
}
