/*
 * The CPU's rounding mode is left alone. Each end is rounded to nearest, and then moved by one
 * double if its residual shows that it was rounded inwards.
 */
#include "formula/proof/interval.h"

#include <string.h>

/* Below this, a residual could underflow and pass for zero. */
static const double TINY = 0x1p-960;

/* A direction is 1 for up, -1 for down, or 0 to stay at the nearest. */
static inline int up(px_rounding rounding)
{
    return rounding == PX_OUTWARD;
}

/* The residual has the sign of the exact value less the rounded one, or is NaN if they agree. */
static inline double directed(double rounded, double residual, int direction)
{
    const int64_t step = residual * direction > 0 ? direction : 0;
    int64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits += bits < 0 ? -step : step;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

/* For a result that is not negative, and whose residual cannot be had. */
static double directed_blindly(double rounded, int direction)
{
    return direction == 0 ? rounded : nextafter(rounded, direction > 0 ? INFINITY : 0);
}

/* Dekker's residual. */
static inline double add(double a, double b, int direction, double if_undefined)
{
    const double sum = a + b;
    if (isnan(sum))
        return if_undefined;
    const double residual = fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b);
    return directed(sum, residual, direction);
}

/* These three take no negative operands. Where the result is NaN, zero serves as the end. */
static inline double multiply(double a, double b, int direction)
{
    const double product = a * b;
    if (product >= TINY)
        return directed(product, fma(a, b, -product), direction);
    return a == 0 || b == 0 ? 0 : directed_blindly(product, direction);
}

static inline double divide(double a, double b, int direction)
{
    const double quotient = a / b;
    if (a == 0 || isinf(b))
        return 0;
    return a >= TINY ? directed(quotient, fma(-quotient, b, a), direction)
                     : directed_blindly(quotient, direction);
}

static inline double take_root(double a, int direction)
{
    const double root = sqrt(a);
    if (a >= TINY)
        return directed(root, fma(-root, root, a), direction);
    return a == 0 ? a : directed_blindly(root, direction);
}

px_interval px_interval_sum(px_interval a, px_interval b, px_rounding rounding)
{
    return (px_interval){add(a.low, b.low, -up(rounding), -INFINITY),
                         add(a.high, b.high, up(rounding), INFINITY)};
}

/* Negates an interval that is wholly negative, and says so. */
static inline bool turn_positive(px_interval *a)
{
    const bool negative = signbit(a->high);
    if (negative)
        *a = px_negated(*a);
    return negative;
}

px_interval px_interval_product(px_interval a, px_interval b, px_rounding rounding)
{
    const bool negate = turn_positive(&a) != turn_positive(&b);
    const int out = up(rounding);
    px_interval product = {0, multiply(a.high, b.high, out)};
    if (signbit(a.low) && signbit(b.low)) {
        product.low = -px_higher(multiply(-a.low, b.high, out), multiply(a.high, -b.low, out));
        product.high = px_higher(product.high, multiply(-a.low, -b.low, out));
    } else if (signbit(a.low)) {
        product.low = -multiply(-a.low, b.high, out);
    } else if (signbit(b.low)) {
        product.low = -multiply(a.high, -b.low, out);
    } else {
        product.low = multiply(a.low, b.low, -out);
    }
    return negate ? px_negated(product) : product;
}

px_interval px_interval_quotient(px_interval a, px_interval b, px_rounding rounding)
{
    if (px_has_both_signs(b))
        return px_largest_size(a) == 0 ? (px_interval){-0.0, 0} : PX_EVERYTHING;
    const bool negate = turn_positive(&a) != turn_positive(&b);
    const int out = up(rounding);
    const px_interval quotient = {signbit(a.low) ? -divide(-a.low, b.low, out)
                                                 : divide(a.low, b.high, -out),
                                  divide(a.high, b.low, out)};
    return negate ? px_negated(quotient) : quotient;
}

px_interval px_interval_square(px_interval a, px_rounding rounding)
{
    a = px_sizes(a);
    return (px_interval){multiply(a.low, a.low, -up(rounding)),
                         multiply(a.high, a.high, up(rounding))};
}

px_interval px_interval_root(px_interval a, px_rounding rounding)
{
    a = px_confined(a, (px_interval){-0.0, INFINITY});
    return (px_interval){take_root(a.low, -up(rounding)), take_root(a.high, up(rounding))};
}
