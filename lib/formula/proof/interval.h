/*
 * Interval arithmetic. A result holds the exact value, and so every rounding of it, for all
 * operands in their intervals; an end that is exact is not widened.
 *
 * Infinities are members like any other, and -0 lies below +0, so that 1 / [+0, 1] is positive.
 */
#ifndef PX_FORMULA_PROOF_INTERVAL_H
#define PX_FORMULA_PROOF_INTERVAL_H

#include "base/base.h"

#include <math.h>

/* Never empty, and neither end is NaN. */
typedef struct {
    double low, high;
} px_interval;

/* Rounding to nearest is monotonic, so it encloses what a computer gets, but not what is exact. */
typedef enum { PX_NEAREST, PX_OUTWARD } px_rounding;

#define PX_EVERYTHING ((px_interval){-INFINITY, INFINITY})

static inline px_interval px_point(double value)
{
    return (px_interval){value, value};
}

static inline double px_lower(double a, double b)
{
    return a < b || (a == b && signbit(a)) ? a : b;
}

static inline double px_higher(double a, double b)
{
    return a > b || (a == b && !signbit(a)) ? a : b;
}

static inline px_interval px_hull(px_interval a, px_interval b)
{
    return (px_interval){px_lower(a.low, b.low), px_higher(a.high, b.high)};
}

/* The part of `a` that lies within the limits, or else the nearest of them. */
static inline px_interval px_confined(px_interval a, px_interval limits)
{
    return (px_interval){px_clamp(a.low, limits.low, limits.high),
                         px_clamp(a.high, limits.low, limits.high)};
}

static inline double px_largest_size(px_interval a)
{
    return -a.low > a.high ? -a.low : a.high;
}

static inline bool px_is_point(px_interval a)
{
    return a.low == a.high;
}

static inline bool px_is_bounded(px_interval a)
{
    return px_largest_size(a) < INFINITY;
}

static inline bool px_holds_zero(px_interval a)
{
    return a.low <= 0 && a.high >= 0;
}

static inline bool px_has_both_signs(px_interval a)
{
    return signbit(a.low) && !signbit(a.high);
}

static inline px_interval px_negated(px_interval a)
{
    return (px_interval){-a.high, -a.low};
}

static inline px_interval px_sizes(px_interval a)
{
    if (px_has_both_signs(a))
        return (px_interval){0, px_higher(-a.low, a.high)};
    return signbit(a.low) ? px_negated(a) : a;
}

/* Each encloses the results that are not NaN. */
px_interval px_interval_sum(px_interval a, px_interval b, px_rounding rounding);
px_interval px_interval_product(px_interval a, px_interval b, px_rounding rounding);
px_interval px_interval_quotient(px_interval a, px_interval b, px_rounding rounding);
px_interval px_interval_square(px_interval a, px_rounding rounding);
px_interval px_interval_root(px_interval a, px_rounding rounding);

#endif
