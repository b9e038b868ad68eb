/* Vectors of floats or of doubles, as the file that includes this has set PX_REAL_BYTES. */
#ifndef PX_LEARN_SVM_CPU_REALS_H
#define PX_LEARN_SVM_CPU_REALS_H

#include "compute/vector.h"
#include "learn/svm/cpu/loops.h"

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

#define UNROLLED _Pragma("GCC unroll 16")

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

/* Halves the vector until one lane is left. */
PX_INLINE real greatest(reals vector)
{
    typedef real quarter __attribute__((vector_size(16)));
    enum { WIDTH = sizeof(quarter) / sizeof(real) };
    quarter parts[LANES / WIDTH];
    memcpy(parts, &vector, sizeof parts);
    real lanes[WIDTH];
    UNROLLED
    for (size_t i = 0; i < WIDTH; i++) {
        lanes[i] = parts[0][i];
        UNROLLED
        for (size_t part = 1; part < LANES / WIDTH; part++)
            lanes[i] = lanes[i] > parts[part][i] ? lanes[i] : parts[part][i];
    }
    UNROLLED
    for (size_t half = WIDTH / 2; half > 0; half /= 2)
        UNROLLED
    for (size_t i = 0; i < half; i++)
        lanes[i] = lanes[i] > lanes[i + half] ? lanes[i] : lanes[i + half];
    return lanes[0];
}

#endif
