/* All rests on one fact: between two poles, and beyond the last, lgamma() is convex. */
#include "formula/proof/gamma.h"

#include "formula/proof/library.h"

/* From here on, the series below is out by less than 1 / (240 x^8), or 1e-12. */
static const double SERIES_START = 16;
/* Far more than that and all rounding, relative to the sizes of the terms. */
static const double DIGAMMA_ERROR = 1e-10;
/* Just below the least value for a positive argument, which is near 1.46. */
static const double LEAST_LOG_GAMMA = -0.1215;

/* Zero counts only when it is approached from below. */
static bool holds_pole(px_interval a)
{
    return signbit(a.low) && ceil(a.low) <= a.high;
}

static px_interval digamma_at(double x)
{
    double sum = 0, size = 1;
    if (x < 0) {
        sum = -M_PI / tan(M_PI * (x - round(x)));
        size += fabs(sum);
        x = 1 - x;
    }
    while (x < SERIES_START) {
        sum -= 1 / x;
        size += 1 / x;
        x++;
    }
    const double t = 1 / (x * x), error = DIGAMMA_ERROR * (size + log(x));
    sum += log(x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t / 252));
    return isfinite(error) ? (px_interval){sum - error, sum + error} : PX_EVERYTHING;
}

px_interval px_digamma_values(px_interval a)
{
    return holds_pole(a) ? PX_EVERYTHING
                         : (px_interval){digamma_at(a.low).low, digamma_at(a.high).high};
}

/* Near its zeros, libraries promise only an absolute error. */
static px_interval log_gamma_at(double x)
{
    return px_interval_sum(px_library_result(px_apply(PX_LGAMMA, x, 0, 0)),
                           (px_interval){-PX_LIBRARY_ERROR, PX_LIBRARY_ERROR}, PX_OUTWARD);
}

/* The least value of the tangent at one end, which lies below the curve. */
static double least_of_tangent(px_interval a, double end)
{
    const px_interval steps = px_interval_sum(a, px_point(-end), PX_OUTWARD);
    const px_interval rise = px_interval_product(digamma_at(end), steps, PX_OUTWARD);
    const double least = px_interval_sum(log_gamma_at(end), rise, PX_OUTWARD).low;
    return px_library_result(least).low;
}

static px_interval log_gamma_between_poles(px_interval a)
{
    const double least = px_higher(least_of_tangent(a, a.low), least_of_tangent(a, a.high));
    return (px_interval){a.low >= 0 ? px_higher(least, LEAST_LOG_GAMMA) : least,
                         px_higher(log_gamma_at(a.low).high, log_gamma_at(a.high).high)};
}

/* By reflection, |gamma(x)| >= 1 / (d gamma(1 - x)) within d of a pole. The 1 is for rounding. */
static double least_log_gamma_near_pole(px_interval a)
{
    const double distance = px_lower(px_higher(a.high - a.low, 0x1p-1000), 0.5);
    const double reflected = px_higher(log_gamma_at(1 - a.low).high, 0);
    return -log(distance) - reflected * (1 + PX_LIBRARY_ERROR) - 1;
}

px_interval px_log_gamma_values(px_interval a)
{
    if (!holds_pole(a))
        return log_gamma_between_poles(a);
    double least = a.low == -INFINITY ? -INFINITY : least_log_gamma_near_pole(a);
    if (a.high > 0)
        least = px_lower(least, log_gamma_between_poles((px_interval){0, a.high}).low);
    return (px_interval){least, INFINITY};
}

px_range px_gamma_range(px_interval a)
{
    if (holds_pole(a))
        return (px_range){PX_EVERYTHING, a.low <= -1};
    const px_interval ends =
        px_hull(px_library_result(tgamma(a.low)), px_library_result(tgamma(a.high)));
    const double least = exp(log_gamma_between_poles(a).low);
    return (px_range){px_hull(ends, px_library_result(copysign(least, ends.low))), false};
}
