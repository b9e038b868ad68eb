/* The loops in double. None fuses, and all sum in one order, so that every CPU agrees. */
#ifndef PX_COMPUTE_NEAREST_PRECISE_H
#define PX_COMPUTE_NEAREST_PRECISE_H

#include "compute/nearest/loops.h"
#include "compute/values.h"

enum { PARTIAL_SUMS = 8, SUM_VECTORS = PARTIAL_SUMS / PX_VECTOR_WIDTH };

typedef enum { SQUARED_GAPS, SCALED_PRODUCTS, PRODUCTS } summand;

/* For numbers and for vectors. Only the operands that a summand needs are evaluated. */
#define TERM(kind, own, other, offset, gain)                                              \
    ((kind) == SQUARED_GAPS ? (((own) - (other)) * (gain)) * (((own) - (other)) * (gain)) \
     : (kind) == PRODUCTS   ? (own) * (other)                                             \
                            : (own) * (((other) - (offset)) * (gain)))

PX_INLINE double sum_of(summand kind, size_t size, const double *point, px_stored_row row,
                        const double *offsets, const double *gains)
{
    px_vector sums[SUM_VECTORS] = {0};
    size_t j = 0;
    while (j + PARTIAL_SUMS <= row.count) {
#pragma GCC unroll 4
        for (size_t v = 0; v < SUM_VECTORS; v++, j += PX_VECTOR_WIDTH)
            sums[v] += TERM(kind, doubles_at(point, j), values_at(row.values, size, j),
                            doubles_at(offsets, j), doubles_at(gains, j));
    }
    double rest = 0, s[PARTIAL_SUMS];
    for (; j < row.count; j++)
        rest += TERM(kind, point[j], value_at(row.values, size, j), offsets[j], gains[j]);
    memcpy(s, sums, sizeof s);
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7])) + rest;
}

PX_INLINE double sum_over_row(summand kind, const double *point, px_stored_row row,
                              const double *offsets, const double *gains)
{
    switch (row.value_size) {
    case 1: return sum_of(kind, 1, point, row, offsets, gains);
    case sizeof(float): return sum_of(kind, sizeof(float), point, row, offsets, gains);
    default: return sum_of(kind, sizeof(double), point, row, offsets, gains);
    }
}

static double squared_gap(const double *point, px_stored_row row, const double *gains)
{
    return sum_over_row(SQUARED_GAPS, point, row, gains, gains);
}

static double scaled_dot(const double *point, px_stored_row row, const double *offsets,
                         const double *gains)
{
    return sum_over_row(SCALED_PRODUCTS, point, row, offsets, gains);
}

static double exact_dot(const double *a, const double *b, size_t count)
{
    return sum_of(PRODUCTS, sizeof *b, a, (px_stored_row){b, sizeof *b, count}, a, a);
}

static uint32_t squared_byte_gap(const uint8_t *a, const uint8_t *b, size_t count)
{
    uint32_t total = 0;
    size_t j = 0;
#ifdef PX_HAS_FMA
    __m256i sums = _mm256_setzero_si256();
    for (; j + sizeof(__m128i) <= count; j += sizeof(__m128i)) {
        const __m256i gaps =
            _mm256_sub_epi16(_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(a + j))),
                             _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(b + j))));
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(gaps, gaps));
    }
    uint32_t lanes[sizeof sums / sizeof total];
    memcpy(lanes, &sums, sizeof sums);
    for (size_t lane = 0; lane < PX_LENGTH(lanes); lane++)
        total += lanes[lane];
#endif
#pragma omp simd reduction(+ : total)
    for (size_t i = j; i < count; i++)
        total += (uint32_t)((a[i] - b[i]) * (a[i] - b[i]));
    return total;
}

PX_INLINE void widen_from(size_t size, px_stored_row row, double *values)
{
    size_t j = 0;
    for (; j + PX_VECTOR_WIDTH <= row.count; j += PX_VECTOR_WIDTH) {
        const px_vector vector = values_at(row.values, size, j);
        memcpy(values + j, &vector, sizeof vector);
    }
    for (; j < row.count; j++)
        values[j] = value_at(row.values, size, j);
}

static void widen(px_stored_row row, double *values)
{
    switch (row.value_size) {
    case 1: widen_from(1, row, values); break;
    case sizeof(float): widen_from(sizeof(float), row, values); break;
    default: memcpy(values, row.values, row.count * sizeof *values);
    }
}

static double largest_size(const double *values, size_t count)
{
    px_vector highs = {0};
    double largest = 0;
    size_t j = 0;
    for (; j + PX_VECTOR_WIDTH <= count; j += PX_VECTOR_WIDTH)
        highs = px_greater(px_absolute(doubles_at(values, j)), highs);
    for (; j < count; j++)
        largest = fabs(values[j]) > largest ? fabs(values[j]) : largest;
    for (size_t lane = 0; lane < PX_VECTOR_WIDTH; lane++)
        largest = highs[lane] > largest ? highs[lane] : largest;
    return largest;
}

/* Dividing by the largest value makes multiples of a row equal, and keeps squares in range. */
static double normalise(double *point, const double *offsets, const double *gains, size_t count)
{
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        point[j] = (point[j] - offsets[j]) * gains[j];
    const double largest = largest_size(point, count);
    if (largest == 0)
        return 0;
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        point[j] /= largest;
    const double length = sqrt(exact_dot(point, point, count)), shrink = 1 / length;
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        point[j] *= shrink;
    return largest * length;
}

static void centre(const double *point, const double *middle, const double *gains, size_t count,
                   float *centred)
{
    typedef float narrow __attribute__((vector_size(PX_VECTOR_BYTES / 2)));
    const px_vector limit = px_splat(PX_FARTHEST_COORDINATE);
    size_t j = 0;
    for (; j + PX_VECTOR_WIDTH <= count; j += PX_VECTOR_WIDTH) {
        const px_vector gap = (doubles_at(point, j) - doubles_at(middle, j)) * doubles_at(gains, j);
        const narrow rounded =
            __builtin_convertvector(px_lesser(px_greater(gap, -limit), limit), narrow);
        memcpy(centred + j, &rounded, sizeof rounded);
    }
    for (; j < count; j++)
        centred[j] = (float)px_clamp((point[j] - middle[j]) * gains[j], -limit[0], limit[0]);
}

#endif
