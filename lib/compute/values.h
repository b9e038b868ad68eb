/* Raw values of any size, at any address, as doubles. */
#ifndef PX_COMPUTE_VALUES_H
#define PX_COMPUTE_VALUES_H

#include "compute/vector.h"

typedef double loose_doubles __attribute__((vector_size(PX_VECTOR_BYTES), may_alias, aligned(8)));

PX_INLINE double value_at(const void *values, size_t size, size_t at)
{
    return size == 1               ? ((const uint8_t *)values)[at]
           : size == sizeof(float) ? ((const float *)values)[at]
                                   : ((const double *)values)[at];
}

PX_INLINE px_vector doubles_at(const double *values, size_t at)
{
    return *(const loose_doubles *)(values + at);
}

PX_INLINE px_vector values_at(const void *values, size_t size, size_t at)
{
    const void *address = (const char *)values + at * size;
    if (size == sizeof(double))
        return doubles_at(address, 0);
#if defined PX_FOR_AVX512
    return size == 1 ? _mm512_cvtepi64_pd(_mm512_cvtepu8_epi64(_mm_loadu_si64(address)))
                     : _mm512_cvtps_pd(_mm256_loadu_ps(address));
#elif defined PX_FOR_AVX2
    return size == 1 ? _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_loadu_si32(address)))
                     : _mm256_cvtps_pd(_mm_loadu_ps(address));
#else
    return (px_vector){value_at(address, size, 0), value_at(address, size, 1)};
#endif
}

#endif
