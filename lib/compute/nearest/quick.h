/* The loops in float, whose rounding may differ from one CPU to another. */
#ifndef PX_COMPUTE_NEAREST_QUICK_H
#define PX_COMPUTE_NEAREST_QUICK_H

#define PX_REAL_BYTES 4
#include "compute/nearest/loops.h"
#include "compute/reals.h"

/* A tile's sums fill three quarters of the registers. */
enum { TILE_VECTORS = PX_VECTOR_BYTES == 64 ? 4 : 2 };

PX_INLINE reals floats_at(const float *values)
{
    reals vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

static float dot(const float *a, const float *b, size_t count)
{
    reals even = {0}, odd = {0};
    size_t j = 0;
    for (; j + 2 * LANES <= count; j += 2 * LANES) {
        even = multiply_add(floats_at(a + j), floats_at(b + j), even);
        odd = multiply_add(floats_at(a + j + LANES), floats_at(b + j + LANES), odd);
    }
    float sum = sum_of_lanes(even + odd);
    for (; j < count; j++)
        sum += a[j] * b[j];
    return sum;
}

static float subtract(const float *a, const float *b, size_t count, float *gap)
{
    reals sum = {0};
    for (size_t j = 0; j < count; j += LANES) {
        const reals difference = floats_at(a + j) - floats_at(b + j);
        memcpy(gap + j, &difference, sizeof difference);
        sum = multiply_add(difference, difference, sum);
    }
    return sum_of_lanes(sum);
}

static void add_multiple(float *sum, float factor, const float *term, size_t count)
{
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        sum[j] += factor * term[j];
}

PX_INLINE void multiply_tile(size_t count, const float *vectors, size_t stride, const float *panel,
                             size_t width, float *products)
{
    for (size_t first = 0; first < PX_PANEL; first += TILE_VECTORS * LANES) {
        const float *strips[TILE_VECTORS];
        reals sums[PX_TILE][TILE_VECTORS];
        UNROLL (v, TILE_VECTORS) {
            strips[v] = panel + px_panel_index(width, first + v * LANES, 0);
            UNROLL (i, count)
                sums[i][v] = (reals){0};
        }
        for (size_t j = 0; j < width; j++) {
            UNROLL (i, count) {
                const reals factor = splat(vectors[i * stride + j]);
                UNROLL (v, TILE_VECTORS)
                    sums[i][v] = multiply_add(factor, *(const reals *)(strips[v] + j * PX_STRIP),
                                              sums[i][v]);
            }
        }
        UNROLL (i, count)
            UNROLL (v, TILE_VECTORS)
                ((reals *)(products + i * PX_PANEL + first))[v] = sums[i][v];
    }
}

static void multiply(const float *vectors, size_t count, size_t stride, const float *panel,
                     size_t width, float *products)
{
    switch (count) {
    case 1: multiply_tile(1, vectors, stride, panel, width, products); break;
    case 2: multiply_tile(2, vectors, stride, panel, width, products); break;
    case 3: multiply_tile(3, vectors, stride, panel, width, products); break;
    case 4: multiply_tile(4, vectors, stride, panel, width, products); break;
    case 5: multiply_tile(5, vectors, stride, panel, width, products); break;
    default: multiply_tile(PX_TILE, vectors, stride, panel, width, products);
    }
}

PX_INLINE uint64_t bits_below(reals values, reals bar)
{
#if defined PX_FOR_AVX512
    return _mm512_cmp_ps_mask(values, bar, _CMP_LT_OQ);
#elif defined PX_INTRINSIC
    return (uint64_t)REAL_INTRINSIC(movemask)((reals)(values < bar));
#else
    uint64_t bits = 0;
    UNROLL (lane, LANES)
        bits |= (uint64_t)(values[lane] < bar[lane]) << lane;
    return bits;
#endif
}

static size_t likeliest(const float *halves, const float *products, float bar)
{
    reals margins[PX_PANEL / LANES], highs = splat(-INFINITY);
    UNROLL (v, PX_PANEL / LANES) {
        margins[v] = floats_at(products + v * LANES) - floats_at(halves + v * LANES);
        highs = greater(highs, margins[v]);
    }
    if (!bits_below(splat(-bar), highs))
        return PX_NONE;
    const reals top = splat(greatest(highs));
    uint64_t others = 0;
    UNROLL (v, PX_PANEL / LANES)
        others |= bits_below(margins[v], top) << v * LANES;
    return (size_t)__builtin_ctzll(~others);
}

static float squared_box_gap(const float *vector, const float *box, size_t width)
{
    reals sum = {0};
    for (size_t j = 0; j < width; j += LANES) {
        const reals own = floats_at(vector + j);
        const reals gap =
            own - lesser(greater(own, floats_at(box + j)), floats_at(box + width + j));
        sum = multiply_add(gap, gap, sum);
    }
    return sum_of_lanes(sum);
}

#endif
