/*
 * The Gram matrix of bytes in integers, which is exact, and faster than in float. A word holds a
 * column's values in two rows, as 16 bits each. It is compiled once for each instruction set.
 */
#define PX_REAL_BYTES 4
#include "compute/algebra/loops.h"
#include "compute/reals.h"

/* A panel of DEPTH pairs of rows stays in the first cache. */
#ifdef PX_FOR_AVX512
enum { ROWS = 8, VECTORS = 3, DEPTH = PX_BYTE_PAIRS / 2 };
#else
enum { ROWS = 4, VECTORS = 2, DEPTH = PX_BYTE_PAIRS };
#endif
enum { PANEL = VECTORS * LANES, HALF = 16 };
_Static_assert(PX_GRAM_PANEL % PANEL == 0 && PANEL % ROWS == 0, "tiles must not straddle");

PX_INLINE words add_pairs(words sum, words a, words b, bool has_vnni)
{
#if defined PX_FOR_AVX512
    if (!has_vnni)
        return sum + (words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#elif defined PX_FOR_AVX2
    (void)has_vnni;
    return sum + (words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined __SSE2__
    (void)has_vnni;
    return sum + (words)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    (void)has_vnni;
    return sum + (a >> HALF) * (b >> HALF) + (a & UINT16_MAX) * (b & UINT16_MAX);
#endif
}

/* The columns lie in panels, each of which has all its pairs of rows together. */
PX_INLINE uint32_t *column_at(uint32_t *pairs, size_t column)
{
    return pairs + column / PANEL * PANEL * DEPTH + column % PANEL;
}

PX_INLINE void join(const uint8_t *upper, const uint8_t *lower, uint32_t lower_unit, size_t count,
                    uint32_t *pairs)
{
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        pairs[j] = upper[j] + lower[j] * lower_unit;
}

static void pair_rows(const px_raw_rows *raw, size_t first, size_t end, uint32_t *pairs)
{
    const size_t columns = raw->columns, whole = columns / PANEL * PANEL;
    for (size_t row = first; row < end; row += 2, pairs += PANEL) {
        const uint8_t *upper = (const uint8_t *)raw->values + row * columns;
        const uint8_t *lower = row + 1 < end ? upper + columns : upper;
        const uint32_t lower_unit = row + 1 < end ? 1 << HALF : 0;
        for (size_t j = 0; j < whole; j += PANEL)
            join(upper + j, lower + j, lower_unit, PANEL, column_at(pairs, j));
        join(upper + whole, lower + whole, lower_unit, columns - whole, column_at(pairs, whole));
        *column_at(pairs, columns) = 1 + lower_unit;
    }
}

PX_INLINE void add_tile(const uint32_t *a, const words *b, size_t depth, double *sums, size_t order,
                        bool has_vnni)
{
    words tile[ROWS][VECTORS];
    UNROLL (r, ROWS) {
        UNROLL (v, VECTORS)
            tile[r][v] = (words){0};
        UNROLL (line, PANEL * sizeof *sums / PX_LINE_BYTES)
            __builtin_prefetch((char *)(sums + r * order) + line * PX_LINE_BYTES, 1, 2);
    }
    /* Without VNNI, every port is busy, and the counting would take its share. */
#pragma GCC unroll 8
    for (size_t k = 0; k < depth; k++, a += PANEL, b += VECTORS)
        UNROLL (r, ROWS)
            UNROLL (v, VECTORS)
                tile[r][v] = add_pairs(tile[r][v], a[r] + (words){0}, b[v], has_vnni);
    UNROLL (r, ROWS)
        UNROLL (v, VECTORS) {
            const union {
                words whole;
                int32_t lanes[LANES];
            } sum = {tile[r][v]};
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++)
                sums[r * order + v * LANES + lane] += sum.lanes[lane];
        }
}

PX_INLINE void add_block(uint32_t *pairs, size_t depth, size_t columns, double *sums, bool has_vnni)
{
    const size_t order = px_padded_to(columns, PX_GRAM_PANEL);
    for (size_t j = 0; j < columns; j += PANEL)
        for (size_t i = 0; i < px_min(j + PANEL, columns); i += ROWS)
            add_tile(column_at(pairs, i), (const words *)column_at(pairs, j), depth,
                     sums + i * order + j, order, has_vnni);
}

void PX_SIMD_NAME(px_byte_gram)(const px_raw_rows *raw, size_t first, size_t end, uint32_t *scratch,
                                double *sums)
{
    for (size_t count; first < end; first += count) {
        count = px_min(end - first, 2 * (size_t)DEPTH);
        pair_rows(raw, first, first + count, scratch);
#ifdef PX_FOR_AVX512
        if (__builtin_cpu_supports("avx512vnni")) {
            add_block(scratch, px_divide_up(count, 2), raw->columns + 1, sums, true);
            continue;
        }
#endif
        add_block(scratch, px_divide_up(count, 2), raw->columns + 1, sums, false);
    }
}
