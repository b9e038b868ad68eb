/* Functions of vectors of floats, each within a few roundings. They all keep a NaN. */
#ifndef PX_COMPUTE_DENSE_CURVES_H
#define PX_COMPUTE_DENSE_CURVES_H

#include "compute/dense/floats.h"

#include <float.h>

/* Adding this rounds a float to a whole number, which is then its lowest bits. */
static const float ROUNDER = 0x1.8p23F;
static const word SIGN_BIT = 1U << 31;

/* Splits e^x into (1 + the result) * *power, for x up to 0. Below about e^-88 the power is 0. */
PX_INLINE reals split_exponential(reals x, reals *power)
{
    static const float TERMS[] = {1.3933644e-3F, 8.3631488e-3F, 4.1666466e-2F, 0.16666576F, 0.5F};
    static const float LN2_HIGH = 0.693359375F, LN2_LOW = -2.12194440e-4F;
    x = greater(splat(-88), x);
    const reals rounded = multiply_add(x, splat((float)M_LOG2E), splat(ROUNDER + FLT_MAX_EXP - 1));
    const reals whole = rounded - (ROUNDER + FLT_MAX_EXP - 1);
    const reals rest =
        multiply_add(whole, splat(-LN2_LOW), multiply_add(whole, splat(-LN2_HIGH), x));
    *power = (reals)((words)rounded << FRACTION_BITS);
    return multiply_add(polynomial(TERMS, PX_LENGTH(TERMS), rest), rest * rest, rest);
}

/* For x up to 0. */
PX_INLINE reals exponential(reals x)
{
    reals power;
    const reals excess = split_exponential(x, &power);
    return multiply_add(excess, power, power);
}

/* For finite x from 1 up: whole * ln 2 + 2 atanh((m - 1) / (m + 1)), with m near 1. */
PX_INLINE reals logarithm(reals x)
{
    static const float TERMS[] = {2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3, 2};
    const words exponent = ((words)x - (words)splat((float)M_SQRT1_2)) >> FRACTION_BITS;
    const reals m = (reals)((words)x - (exponent << FRACTION_BITS));
    const reals whole = (reals)(exponent + (words)splat(ROUNDER)) - ROUNDER;
    const reals ratio = (m - 1) / (m + 1);
    const reals result = multiply_add(whole, splat((float)M_LN2),
                                      ratio * polynomial(TERMS, PX_LENGTH(TERMS), ratio * ratio));
    return choose((words)(x >= 1), result, x);
}

PX_INLINE reals hyperbolic_tangent(reals x)
{
    reals power;
    const reals excess = split_exponential((reals)((words)(x + x) | SIGN_BIT), &power);
    const reals less_one = multiply_add(excess, power, power - 1); /* e^-2|x| - 1 */
    const words size = (words)(less_one / (less_one + 2)) & ~SIGN_BIT;
    return (reals)(size | ((words)x & SIGN_BIT));
}

PX_INLINE reals logistic(reals x)
{
    const reals small = exponential((reals)((words)x | SIGN_BIT));
    return choose((words)(x < 0), small, splat(1)) / (small + 1);
}

PX_INLINE reals rectify(reals x)
{
    return greater(splat(0), x);
}

/* Where the curve has this value. */
PX_INLINE reals slope(px_curve curve, reals value)
{
    switch (curve) {
    case PX_CURVE_RELU: return choose((words)(value > 0), splat(1), value);
    case PX_CURVE_TANH: return multiply_add(-value, value, splat(1));
    case PX_CURVE_LOGISTIC: return value * (1 - value);
    default: return splat(1);
    }
}

/* a / (sqrt(b) + c) */
PX_INLINE reals over_root(reals a, reals b, reals c)
{
#if defined PX_FOR_AVX512
    /* The divider would take a third of a step. Newton's rule doubles the estimates' 14 bits. */
    b = greater(splat(FLT_MIN), b);
    const reals inverse_root = _mm512_rsqrt14_ps(b), root = b * inverse_root;
    const reals shortfall = multiply_add(-root, inverse_root, splat(1));
    const reals divisor = multiply_add(root * 0.5F, shortfall, root) + c;
    const reals inverse = _mm512_rcp14_ps(divisor), quotient = a * inverse;
    return multiply_add(multiply_add(-divisor, inverse, splat(1)), quotient, quotient);
#elif defined PX_INTRINSIC
    return a / (REAL_INTRINSIC(sqrt)(b) + c);
#else
    UNROLL (lane, LANES)
        b[lane] = sqrtf(b[lane]);
    return a / (b + c);
#endif
}

#endif
