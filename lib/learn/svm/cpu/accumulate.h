/* The weighted sum of kernel rows. */
#ifndef PX_LEARN_SVM_CPU_ACCUMULATE_H
#define PX_LEARN_SVM_CPU_ACCUMULATE_H

#include "compute/reals.h"
#include "learn/svm/cpu/loops.h"

/* PX_VECTOR_WIDTH values, as doubles. */
PX_INLINE px_vector load_widened(const real *values)
{
#if PX_REAL_BYTES == 8
    return *(const px_vector *)values;
#elif defined PX_FOR_AVX512
    return _mm512_cvtps_pd(_mm256_load_ps(values));
#elif defined PX_FOR_AVX2
    return _mm256_cvtps_pd(_mm_load_ps(values));
#else
    return (px_vector){values[0], values[1]};
#endif
}

PX_INLINE void accumulate_some(const void *const *rows, const double *factors, size_t count,
                               size_t first, size_t end, double *restrict sum)
{
    for (size_t j = first; j < end; j += PX_VECTOR_WIDTH) {
        px_vector total = *(px_vector *)(sum + j);
        UNROLL (i, count)
            total = px_multiply_add(px_splat(factors[i]), load_widened((const real *)rows[i] + j),
                                    total);
        *(px_vector *)(sum + j) = total;
    }
}

static void accumulate(const void *const *rows, const double *factors, size_t count, size_t first,
                       size_t end, double *sum)
{
    enum { AT_ONCE = 8 };
    size_t i = 0;
    for (; i + AT_ONCE <= count; i += AT_ONCE) {
        /* Copies, which the compiler can see that no store will change. */
        const void *some_rows[AT_ONCE];
        double some_factors[AT_ONCE];
        memcpy(some_rows, rows + i, sizeof some_rows);
        memcpy(some_factors, factors + i, sizeof some_factors);
        accumulate_some(some_rows, some_factors, AT_ONCE, first, end, sum);
    }
    for (; i < count; i++)
        accumulate_some((const void *[]){rows[i]}, (double[]){factors[i]}, 1, first, end, sum);
}

#endif
