/* Raw rows -> a block of reals. */
#ifndef PX_COMPUTE_ALGEBRA_CONVERSION_H
#define PX_COMPUTE_ALGEBRA_CONVERSION_H

#include "compute/algebra/loops.h"
#include "compute/algebra/values.h"
#include "compute/reals.h"

typedef float loose_floats __attribute__((vector_size(PX_VECTOR_BYTES), may_alias, aligned(4)));
typedef real narrowed __attribute__((vector_size(PX_VECTOR_WIDTH * PX_REAL_BYTES), may_alias,
                                     aligned(PX_REAL_BYTES)));

/* In both of these, the last vector of a row overlaps the one before it. */
PX_INLINE void convert_in_double(px_row_recipe r, const uint8_t *values, size_t size, real *row)
{
    for (size_t next = 0; next < r.raw.columns; next += PX_VECTOR_WIDTH) {
        const size_t j = px_min(next, r.raw.columns - PX_VECTOR_WIDTH);
        const px_vector gap =
            doubles_at(values + j * size, size) - *(const loose_doubles *)(r.raw.offsets + j);
        *(narrowed *)(row + j) =
            __builtin_convertvector(gap * *(const loose_doubles *)(r.scales + j), narrowed);
    }
}

#if PX_REAL_BYTES == 4 && defined PX_HAS_FMA
#define CONVERTS_IN_FLOAT
PX_INLINE void convert_in_float(px_row_recipe r, const uint8_t *bytes, real *row)
{
    for (size_t next = 0; next < r.raw.columns; next += LANES) {
        const size_t j = px_min(next, r.raw.columns - LANES);
#ifdef PX_FOR_AVX512
        const reals value =
            _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(bytes + j))));
#else
        const reals value = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes + j)));
#endif
        *(loose_floats *)(row + j) =
            multiply_add(value - *(const loose_floats *)(r.highs + j),
                         *(const loose_floats *)(r.gains + j), *(const loose_floats *)(r.lows + j));
    }
}
#endif

PX_INLINE void convert_row(px_row_recipe r, const uint8_t *values, real *row)
{
    const size_t size = r.raw.value_size;
#ifdef CONVERTS_IN_FLOAT
    if (r.highs && r.raw.columns >= LANES) {
        convert_in_float(r, values, row);
        return;
    }
#endif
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

static void convert(const px_row_block *block, const uint32_t *picks, size_t first)
{
    enum { AHEAD = 3, MOST_FETCHED = 1024 };
    const px_row_recipe r = *block->recipe;
    const uint8_t *values = r.raw.values;
    const size_t bytes = r.raw.columns * r.raw.value_size, count = block->count;
    real *rows = block->rows;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *later =
            values + px_picked(picks, first + px_min(i + AHEAD, count - 1)) * bytes;
        for (size_t at = 0; at < px_min(bytes, MOST_FETCHED); at += PX_LINE_BYTES)
            __builtin_prefetch(later + at);
        convert_row(r, values + px_picked(picks, first + i) * bytes, rows + i * r.pitch);
    }
}

#endif
