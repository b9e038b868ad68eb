/*
 * Vectors of doubles, of the width that the file is being compiled for. The SIMD_FILES of
 * Makefile.am are compiled once for each instruction set, and name their exports with PX_SIMD_NAME.
 */
#ifndef PX_COMPUTE_VECTOR_H
#define PX_COMPUTE_VECTOR_H

#include "base/base.h"

#include <math.h>
#if defined PX_FOR_AVX512 || defined PX_FOR_AVX2
#include <immintrin.h>
#elif defined __SSE2__
#include <emmintrin.h> /* immintrin.h takes longer to read than most files take to compile */
#endif

#if defined PX_FOR_AVX512
#define PX_VECTOR_BYTES 64
#define PX_SIMD_NAME(name) name##_avx512
#define PX_INTRINSIC(name) _mm512_##name##_pd
#define PX_FLOAT_INTRINSIC(name) _mm512_##name##_ps
#define PX_HAS_FMA
#define PX_VECTOR_ABI "_ZGVeN8"
#elif defined PX_FOR_AVX2
#define PX_VECTOR_BYTES 32
#define PX_SIMD_NAME(name) name##_avx2
#define PX_INTRINSIC(name) _mm256_##name##_pd
#define PX_FLOAT_INTRINSIC(name) _mm256_##name##_ps
#define PX_HAS_FMA
#define PX_VECTOR_ABI "_ZGVdN4"
#else
#define PX_VECTOR_BYTES 16
#define PX_SIMD_NAME(name) name##_baseline
#ifdef __SSE2__
#define PX_INTRINSIC(name) _mm_##name##_pd
#define PX_FLOAT_INTRINSIC(name) _mm_##name##_ps
#define PX_VECTOR_ABI "_ZGVbN2"
#endif
#endif

typedef double px_vector __attribute__((vector_size(PX_VECTOR_BYTES), may_alias));
/* What comparing vectors gives: all ones where true. */
typedef int64_t px_mask __attribute__((vector_size(PX_VECTOR_BYTES)));

enum { PX_VECTOR_WIDTH = PX_VECTOR_BYTES / sizeof(double) };

PX_INLINE px_vector px_splat(double value)
{
    return value - (px_vector){0}; /* adding would turn -0 into 0 */
}

PX_INLINE px_vector px_select(px_mask mask, px_vector yes, px_vector no)
{
#ifdef PX_FOR_AVX2
    return _mm256_blendv_pd(no, yes, (px_vector)mask);
#else
    return (px_vector)((mask & (px_mask)yes) | (~mask & (px_mask)no));
#endif
}

/* Where either is NaN. */
PX_INLINE px_mask px_unordered(px_vector a, px_vector b)
{
#if defined PX_FOR_AVX512
    return (px_mask)_mm512_movm_epi64(_mm512_cmp_pd_mask(a, b, _CMP_UNORD_Q));
#elif defined PX_FOR_AVX2
    return (px_mask)_mm256_cmp_pd(a, b, _CMP_UNORD_Q);
#elif defined __SSE2__
    return (px_mask)_mm_cmpunord_pd(a, b);
#else
    return ~(px_mask)((a <= b) | (a > b));
#endif
}

/* All ones is a NaN. */
PX_INLINE px_vector px_nan_where(px_mask mask, px_vector value)
{
    return (px_vector)(mask | (px_mask)value);
}

PX_INLINE px_vector px_absolute(px_vector a)
{
    return (px_vector)((px_mask)a & INT64_MAX);
}

/* a > b ? a : b, and a < b ? a : b: so b, where either is NaN. */
PX_INLINE px_vector px_greater(px_vector a, px_vector b)
{
#ifdef PX_INTRINSIC
    return PX_INTRINSIC(max)(a, b);
#else
    return px_select((px_mask)(a > b), a, b);
#endif
}

PX_INLINE px_vector px_lesser(px_vector a, px_vector b)
{
#ifdef PX_INTRINSIC
    return PX_INTRINSIC(min)(a, b);
#else
    return px_select((px_mask)(a < b), a, b);
#endif
}

/* Fused where that is faster: so only for learners, whose results may differ by rounding. */
PX_INLINE px_vector px_multiply_add(px_vector a, px_vector b, px_vector c)
{
#ifdef PX_HAS_FMA
    return PX_INTRINSIC(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

PX_INLINE px_vector px_square_root(px_vector a)
{
#ifdef PX_INTRINSIC
    return PX_INTRINSIC(sqrt)(a);
#else
    for (size_t i = 0; i < PX_VECTOR_WIDTH; i++)
        a[i] = sqrt(a[i]);
    return a;
#endif
}

#endif
