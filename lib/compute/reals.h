/*
 * Vectors of floats or of doubles, as the file that includes this has set PX_REAL_BYTES. Those of
 * vector.h are always of doubles, so a loop in float has both, and some functions come twice.
 */
#ifndef PX_COMPUTE_REALS_H
#define PX_COMPUTE_REALS_H

#include "compute/vector.h"

#if PX_REAL_BYTES == 4
typedef float real;
typedef uint32_t word;
enum { FRACTION_BITS = 23 };
#define REAL_INTRINSIC PX_FLOAT_INTRINSIC
#else
typedef double real;
typedef uint64_t word;
enum { FRACTION_BITS = 52 };
#define REAL_INTRINSIC PX_INTRINSIC
#endif

typedef real reals __attribute__((vector_size(PX_VECTOR_BYTES), may_alias));
typedef word words __attribute__((vector_size(PX_VECTOR_BYTES)));

enum { LANES = PX_VECTOR_BYTES / PX_REAL_BYTES };

#ifdef __SANITIZE_ADDRESS__ /* for the same reason as PX_INLINE */
#define UNROLL(i, count) for (size_t i = 0; i < (count); i++)
#else
#define UNROLL(i, count) _Pragma("GCC unroll 16") for (size_t i = 0; i < (count); i++)
#endif

PX_INLINE reals splat(real value)
{
    return value - (reals){0};
}

/* Both are b where either is NaN. */
PX_INLINE reals greater(reals a, reals b)
{
#ifdef PX_INTRINSIC
    return REAL_INTRINSIC(max)(a, b);
#else
    return (reals)(((words)(a > b) & (words)a) | (~(words)(a > b) & (words)b));
#endif
}

PX_INLINE reals lesser(reals a, reals b)
{
#ifdef PX_INTRINSIC
    return REAL_INTRINSIC(min)(a, b);
#else
    return -greater(-a, -b);
#endif
}

PX_INLINE reals multiply_add(reals a, reals b, reals c)
{
#ifdef PX_HAS_FMA
    return REAL_INTRINSIC(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

/* The terms start with the highest. */
PX_INLINE reals polynomial(const real *terms, size_t count, reals x)
{
    reals sum = splat(terms[0]);
    UNROLL (i, count - 1)
        sum = multiply_add(sum, x, splat(terms[i + 1]));
    return sum;
}

/* For a reduction: each lane meets the one opposite, at half the distance in every round. */
PX_INLINE reals opposite_lanes(reals vector, size_t round)
{
    reals opposite;
    UNROLL (lane, LANES)
        opposite[lane] = vector[lane ^ (LANES >> (round + 1))];
    return opposite;
}

PX_INLINE real greatest(reals vector)
{
    UNROLL (round, (size_t)__builtin_ctz(LANES))
        vector = greater(vector, opposite_lanes(vector, round));
    return vector[0];
}

PX_INLINE real sum_of_lanes(reals vector)
{
#ifdef PX_FOR_AVX512
    return REAL_INTRINSIC(reduce_add)(vector);
#else
    UNROLL (round, (size_t)__builtin_ctz(LANES))
        vector += opposite_lanes(vector, round);
    return vector[0];
#endif
}

#endif
