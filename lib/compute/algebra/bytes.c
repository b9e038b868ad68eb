/*
 * The Gram matrix of bytes in integers, which is exact, and faster than in float. A word holds a
 * column's values in two rows, as 16 bits each; or with VNNI in four rows, less 128, since that
 * multiplies signed bytes by unsigned ones. It is compiled once for each instruction set.
 */
#define PX_REAL_BYTES 4
#include "compute/algebra/loops.h"
#include "compute/reals.h"

/* A panel of DEPTH words to a column stays in the first cache. */
#ifdef PX_FOR_AVX512
enum { ROWS = 8, VECTORS = 3, DEPTH = PX_BYTE_WORDS / 2 };
#else
enum { ROWS = 4, VECTORS = 2, DEPTH = PX_BYTE_WORDS };
#endif
enum { PANEL = VECTORS * LANES, HALF = 16 };
_Static_assert(PX_GRAM_PANEL % PANEL == 0 && PANEL % ROWS == 0, "tiles must not straddle");

static const uint32_t SIGNS = 0x80808080;

PX_INLINE size_t rows_in_word(bool has_vnni)
{
    return has_vnni ? 4 : 2;
}

/* With VNNI, `a` is signed and `b` is not. */
PX_INLINE words add_products(words sum, words a, words b, bool has_vnni)
{
#if defined PX_FOR_AVX512
    if (!has_vnni)
        return sum + (words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
    __asm__("vpdpbusd %1, %2, %0" : "+v"(sum) : "v"(a), "v"(b));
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

/* The columns lie in panels, each of which has all its words together. */
PX_INLINE uint32_t *column_at(uint32_t *packed, size_t column)
{
    return packed + column / PANEL * PANEL * DEPTH + column % PANEL;
}

/* The rows of one word. One that is beyond the end has the unit 0. */
typedef struct {
    const uint8_t *rows[4];
    uint32_t units[4];
} bundle;

PX_INLINE void join(const bundle *b, size_t first, size_t count, uint32_t *packed, bool has_vnni)
{
    uint32_t *to = column_at(packed, first);
#pragma omp simd
    for (size_t j = 0; j < count; j++) {
        const uint32_t two = b->rows[0][first + j] + b->rows[1][first + j] * b->units[1];
        to[j] = !has_vnni ? two
                          : (two + b->rows[2][first + j] * b->units[2] +
                             b->rows[3][first + j] * b->units[3]) ^
                                SIGNS;
    }
}

PX_INLINE void pack_rows(const px_raw_rows *raw, size_t first, size_t end, uint32_t *packed,
                         bool has_vnni)
{
    const size_t columns = raw->columns, whole = columns / PANEL * PANEL;
    const size_t height = rows_in_word(has_vnni);
    for (size_t row = first; row < end; row += height, packed += PANEL) {
        bundle b;
        uint32_t ones = 0;
        UNROLL (i, height) {
            b.rows[i] = (const uint8_t *)raw->values + px_min(row + i, end - 1) * columns;
            b.units[i] = (uint32_t)(row + i < end) << i * 32 / height;
            ones += b.units[i];
        }
        for (size_t j = 0; j < whole; j += PANEL)
            join(&b, j, PANEL, packed, has_vnni);
        join(&b, whole, columns - whole, packed, has_vnni);
        *column_at(packed, columns) = has_vnni ? ones ^ SIGNS : ones;
    }
}

/* What a panel's products lack because the other factor is 128 too small. */
PX_INLINE void find_shortfalls(const words *b, size_t depth, words shortfalls[VECTORS])
{
    const words sixty_fours = (SIGNS >> 1) + (words){0};
    for (size_t k = 0; k < depth; k++, b += VECTORS)
        UNROLL (v, VECTORS)
            shortfalls[v] = add_products(shortfalls[v], sixty_fours, b[v] ^ SIGNS, true);
    UNROLL (v, VECTORS)
        shortfalls[v] *= 2;
}

PX_INLINE void add_tile(const uint32_t *a, const words *b, const words *starts, size_t depth,
                        double *sums, size_t order, bool has_vnni)
{
    words tile[ROWS][VECTORS];
    UNROLL (r, ROWS) {
        UNROLL (v, VECTORS)
            tile[r][v] = starts[v];
        UNROLL (line, PANEL * sizeof *sums / PX_LINE_BYTES)
            __builtin_prefetch((char *)(sums + r * order) + line * PX_LINE_BYTES, 1, 2);
    }
    /* Without VNNI, every port is busy, and the counting would take its share. */
#pragma GCC unroll 8
    for (size_t k = 0; k < depth; k++, a += PANEL, b += VECTORS)
        UNROLL (r, ROWS)
            UNROLL (v, VECTORS)
                tile[r][v] = add_products(tile[r][v], a[r] + (words){0},
                                          has_vnni ? b[v] ^ SIGNS : b[v], has_vnni);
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

PX_INLINE void add_block(uint32_t *packed, size_t depth, size_t columns, double *sums,
                         bool has_vnni)
{
    const size_t order = px_padded_to(columns, PX_GRAM_PANEL);
    for (size_t j = 0; j < columns; j += PANEL) {
        const words *panel = (const words *)column_at(packed, j);
        words starts[VECTORS] = {{0}};
        if (has_vnni)
            find_shortfalls(panel, depth, starts);
        for (size_t i = 0; i < px_min(j + PANEL, columns); i += ROWS)
            add_tile(column_at(packed, i), panel, starts, depth, sums + i * order + j, order,
                     has_vnni);
    }
}

PX_INLINE void add_rows(const px_raw_rows *raw, size_t first, size_t end, uint32_t *packed,
                        double *sums, bool has_vnni)
{
    const size_t height = rows_in_word(has_vnni);
    for (size_t count; first < end; first += count) {
        count = px_min(end - first, height * DEPTH);
        pack_rows(raw, first, first + count, packed, has_vnni);
        add_block(packed, px_divide_up(count, height), raw->columns + 1, sums, has_vnni);
    }
}

void PX_SIMD_NAME(px_byte_gram)(const px_raw_rows *raw, size_t first, size_t end, uint32_t *scratch,
                                double *sums)
{
#ifdef PX_FOR_AVX512
    if (__builtin_cpu_supports("avx512vnni")) {
        add_rows(raw, first, end, scratch, sums, true);
        return;
    }
#endif
    add_rows(raw, first, end, scratch, sums, false);
}
