/* Vectors of floats: what dense layers need beyond compute/reals.h. */
#ifndef PX_COMPUTE_DENSE_FLOATS_H
#define PX_COMPUTE_DENSE_FLOATS_H

#define PX_REAL_BYTES 4
#include "compute/dense/loops.h"
#include "compute/reals.h"

#include <string.h>

enum { VECTORS = 2, PANEL = VECTORS * LANES, LINE = PX_CACHE_LINE / sizeof(float) };

PX_INLINE reals choose(words mask, reals yes, reals no)
{
    return (reals)((mask & (words)yes) | (~mask & (words)no));
}

/* The first `count` lanes, up to all of them, from any address. The others are 0. */
PX_INLINE reals load_some(const void *address, size_t count)
{
    reals vector = {0};
    if (count >= LANES) {
        memcpy(&vector, address, sizeof vector);
        return vector;
    }
#if defined PX_FOR_AVX512
    vector = _mm512_maskz_loadu_ps((1U << count) - 1, address);
#elif defined PX_FOR_AVX2
    vector = _mm256_maskload_ps(address, (__m256i)((words){0, 1, 2, 3, 4, 5, 6, 7} < (word)count));
#else
    memcpy(&vector, address, count * sizeof(float));
#endif
    return vector;
}

PX_INLINE void store_some(void *address, reals vector, size_t count)
{
    if (count >= LANES) {
        memcpy(address, &vector, sizeof vector);
        return;
    }
#if defined PX_FOR_AVX512
    _mm512_mask_storeu_ps(address, (1U << count) - 1, vector);
#elif defined PX_FOR_AVX2
    _mm256_maskstore_ps(address, (__m256i)((words){0, 1, 2, 3, 4, 5, 6, 7} < (word)count), vector);
#else
    memcpy(address, &vector, count * sizeof(float));
#endif
}

/* Deals the lanes of a and b alternately into two vectors. */
PX_INLINE void interleave(reals a, reals b, reals *pair)
{
#if defined PX_FOR_AVX512
    const words lanes = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    pair[0] = _mm512_permutex2var_ps(a, (__m512i)lanes, b);
    pair[1] = _mm512_permutex2var_ps(a, (__m512i)(lanes + LANES / 2), b);
#elif defined PX_FOR_AVX2
    const reals low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
    pair[0] = _mm256_permute2f128_ps(low, high, 0x20);
    pair[1] = _mm256_permute2f128_ps(low, high, 0x31);
#else
    pair[0] = (reals){a[0], b[0], a[1], b[1]};
    pair[1] = (reals){a[2], b[2], a[3], b[3]};
#endif
}

/* Of LANES vectors. */
PX_INLINE void transpose(reals *square)
{
    UNROLL (round, (size_t)__builtin_ctz(LANES)) {
        reals dealt[LANES];
        UNROLL (i, LANES / 2)
            interleave(square[i], square[i + LANES / 2], &dealt[2 * i]);
        UNROLL (i, LANES)
            square[i] = dealt[i];
    }
}

/* The row of the first unit, in the panel that starts with this example. */
PX_INLINE reals *panel_at(const px_sheet *sheet, size_t network, size_t example)
{
    return (reals *)px_sheet_at(sheet, PANEL, network, example);
}

/* The first example's row of transposed deltas, from this unit on. */
PX_INLINE reals *transposed_at(const px_sheet *deltas, size_t unit)
{
    const size_t blocks = unit / PANEL * px_padded_examples(deltas, PANEL);
    return panel_at(deltas, 1, 0) + blocks * VECTORS + unit % PANEL / LANES;
}

/* Copies a panel of deltas to their transposed form. */
static void transpose_deltas(const px_sheet *deltas, size_t example)
{
    const reals *panel = panel_at(deltas, 0, example);
    for (size_t unit = 0; unit < deltas->units; unit += LANES) {
        reals *rows = transposed_at(deltas, unit) + example * VECTORS;
        const size_t left = deltas->units - unit;
        for (size_t v = 0; v < VECTORS; v++) {
            reals square[LANES];
            UNROLL (i, LANES)
                square[i] = i < left ? panel[(unit + i) * VECTORS + v] : splat(0);
            transpose(square);
            UNROLL (i, LANES)
                rows[(v * LANES + i) * VECTORS] = square[i];
        }
    }
}

#endif
