/* Raw rows -> a block of reals. */
#ifndef PX_COMPUTE_ALGEBRA_CONVERSION_H
#define PX_COMPUTE_ALGEBRA_CONVERSION_H

#include "compute/algebra/loops.h"
#include "compute/reals.h"
#include "compute/values.h"

typedef real loose_reals __attribute__((vector_size(PX_VECTOR_BYTES), may_alias, aligned(4)));
typedef real narrowed __attribute__((vector_size(PX_VECTOR_WIDTH * PX_REAL_BYTES), may_alias,
                                     aligned(PX_REAL_BYTES)));

/* The last vector of a row overlaps the one before it. */
PX_INLINE void convert_in_double(px_row_recipe r, const uint8_t *values, size_t size, real *row)
{
    for (size_t next = 0; next < r.raw.columns; next += PX_VECTOR_WIDTH) {
        const size_t j = px_min(next, r.raw.columns - PX_VECTOR_WIDTH);
        const px_vector gap = values_at(values, size, j) - doubles_at(r.raw.offsets, j);
        *(narrowed *)(row + j) = __builtin_convertvector(gap * doubles_at(r.scales, j), narrowed);
    }
}

#if PX_REAL_BYTES == 4 && defined PX_HAS_FMA
PX_INLINE bool converts_in_float(const px_row_recipe *r)
{
    return r->highs && r->raw.columns >= LANES;
}

PX_INLINE reals convert_in_float(const px_row_recipe *r, const uint8_t *bytes, size_t j)
{
#ifdef PX_FOR_AVX512
    const reals value =
        _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(bytes + j))));
#else
    const reals value = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes + j)));
#endif
    return multiply_add(value - *(const loose_reals *)(r->highs + j),
                        *(const loose_reals *)(r->gains + j), *(const loose_reals *)(r->lows + j));
}
#else
#define converts_in_float(r) false
#define convert_in_float(r, bytes, j) splat((bytes)[j])
#endif

PX_INLINE void convert_last_in_float(const px_row_recipe *r, const uint8_t *bytes, real *row)
{
    const size_t last = r->raw.columns - LANES;
    *(loose_reals *)(row + last) = convert_in_float(r, bytes, last);
}

PX_INLINE void convert_row(px_row_recipe r, const uint8_t *values, real *row)
{
    const size_t size = r.raw.value_size;
    if (converts_in_float(&r)) {
        for (size_t j = 0; j + LANES < r.raw.columns; j += LANES)
            *(reals *)(row + j) = convert_in_float(&r, values, j);
        convert_last_in_float(&r, values, row);
        return;
    }
    if (!r.scales || r.raw.columns < PX_VECTOR_WIDTH)
        for (size_t j = 0; j < r.raw.columns; j++)
            row[j] = (real)((value_at(values, size, j) - r.raw.offsets[j]) / r.raw.divisors[j]);
    else if (size == 1)
        convert_in_double(r, values, 1, row);
    else if (size == sizeof(float))
        convert_in_double(r, values, sizeof(float), row);
    else
        convert_in_double(r, values, sizeof(double), row);
}

/* The block's last row stands in for those beyond it. */
PX_INLINE const uint8_t *raw_row(const px_row_block *block, size_t i)
{
    const px_raw_rows *raw = &block->recipe->raw;
    const size_t row = px_picked(block->picks, block->first + px_min(i, block->count - 1));
    return (const uint8_t *)raw->values + row * raw->columns * raw->value_size;
}

static void convert(const px_row_block *block)
{
    enum { AHEAD = 3, MOST_FETCHED = 1024 };
    const px_row_recipe r = *block->recipe;
    const size_t fetched = px_min(r.raw.columns * r.raw.value_size, MOST_FETCHED);
    for (size_t i = 0; i < block->count; i++) {
        const uint8_t *later = raw_row(block, i + AHEAD);
        for (size_t at = 0; at < fetched; at += PX_LINE_BYTES)
            __builtin_prefetch(later + at);
        convert_row(r, raw_row(block, i), (real *)block->rows + i * r.pitch);
    }
}

#endif
