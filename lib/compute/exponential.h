/* The exponential of vectors of doubles, for files that have set PX_REAL_BYTES to 8. */
#ifndef PX_COMPUTE_EXPONENTIAL_H
#define PX_COMPUTE_EXPONENTIAL_H

#include "compute/reals.h"

#include <math.h>

/* Adding this rounds a double to a whole number, which is then its lowest bits. */
static const double ROUNDER = 0x1.8p52;
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

/* Where the result is a normal number, by Taylor's series within a factor of the root of 2. */
PX_INLINE reals bare_exponential(reals x)
{
    static const double TERMS[] = {1.0 / 479001600,
                                   1.0 / 39916800,
                                   1.0 / 3628800,
                                   1.0 / 362880,
                                   1.0 / 40320,
                                   1.0 / 5040,
                                   1.0 / 720,
                                   1.0 / 120,
                                   1.0 / 24,
                                   1.0 / 6,
                                   1.0 / 2,
                                   1,
                                   1};
    const reals rounded = multiply_add(x, splat(M_LOG2E), splat(ROUNDER)),
                whole = rounded - ROUNDER;
    const reals rest =
        multiply_add(whole, splat(-LN2_LOW), multiply_add(whole, splat(-LN2_HIGH), x));
    const reals power = (reals)(((words)rounded << FRACTION_BITS) + (words)splat(1));
    return polynomial(TERMS, PX_LENGTH(TERMS), rest) * power;
}

#endif
