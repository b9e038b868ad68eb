/* The products of a block of reals. A tile is the part of one that is summed in registers. */
#ifndef PX_COMPUTE_ALGEBRA_PRODUCTS_H
#define PX_COMPUTE_ALGEBRA_PRODUCTS_H

#include "compute/algebra/conversion.h"

#ifdef PX_FOR_AVX512
enum { TILE_ROWS = 6, TILE_VECTORS = 4, DOT_ROWS = 4 };
#else
enum { TILE_ROWS = 6, TILE_VECTORS = 2, DOT_ROWS = 2 };
#endif
enum { MOST_ROWS = 8, MOST_VECTORS = 4, DOT_COLUMNS = 5, HALVES = LANES / PX_VECTOR_WIDTH };

/* Cuts what is left into pieces of up to `most`, evenly, since a small tile waits for its sums. */
PX_INLINE size_t next_piece(size_t left, size_t most)
{
    return left <= most ? left : left < 2 * most ? left / 2 : most;
}

/*
 * c[i * c_pitch + j] gains, or becomes, the sum over k of
 * a[i * down + k * along] * b[k * pitch + j].
 */
typedef struct {
    const real *a, *b;
    size_t down, along, pitch, depth;
    double *c;
    size_t c_pitch;
    bool adds;
} product;

PX_INLINE void deliver(reals sum, bool adds, double *c)
{
    const union {
        reals whole;
        narrowed halves[HALVES];
    } parts = {sum};
    UNROLL (half, HALVES) {
        loose_doubles *to = (loose_doubles *)c + half;
#if PX_REAL_BYTES == 4 && defined PX_FOR_AVX512
        const px_vector wide = _mm512_cvtps_pd(parts.halves[half]);
#elif PX_REAL_BYTES == 4 && defined PX_FOR_AVX2
        const px_vector wide = _mm256_cvtps_pd(parts.halves[half]);
#else
        const px_vector wide = __builtin_convertvector(parts.halves[half], px_vector);
#endif
        if (adds)
            *to += wide;
        else
            *to = wide;
    }
}

PX_INLINE void add_outer(size_t rows, size_t vectors, const real *a, size_t down, const real *b,
                         reals sums[MOST_ROWS][MOST_VECTORS])
{
    UNROLL (r, rows)
        UNROLL (v, vectors)
            sums[r][v] = multiply_add(splat(a[r * down]), ((const reals *)b)[v], sums[r][v]);
}

PX_INLINE void multiply_tile(size_t rows, size_t vectors, product p)
{
    reals sums[MOST_ROWS][MOST_VECTORS];
    UNROLL (r, rows)
        UNROLL (v, vectors)
            sums[r][v] = splat(0);
    /* A large `c` is far from the core, and asking for all of the tile at once would stall it. */
    size_t k = 0;
    for (size_t r = 0; p.adds && r < rows && k + vectors * HALVES <= p.depth; r++)
        for (size_t half = 0; half < vectors * HALVES; half++, k++) {
            __builtin_prefetch(p.c + r * p.c_pitch + half * PX_VECTOR_WIDTH, 1, 2);
            add_outer(rows, vectors, p.a + k * p.along, p.down, p.b + k * p.pitch, sums);
        }
    for (; k < p.depth; k++)
        add_outer(rows, vectors, p.a + k * p.along, p.down, p.b + k * p.pitch, sums);
    UNROLL (r, rows)
        UNROLL (v, vectors)
            deliver(sums[r][v], p.adds, p.c + r * p.c_pitch + v * LANES);
}

PX_INLINE void multiply_strip(size_t rows, size_t vectors, product p)
{
    for (size_t piece; rows > 0; rows -= piece, p.a += piece * p.down, p.c += piece * p.c_pitch) {
        piece = next_piece(rows, TILE_ROWS);
        UNROLL (i, TILE_ROWS)
            if (piece == i + 1)
                multiply_tile(i + 1, vectors, p);
    }
}

/*
 * Whole vectors are written, from the last column to the first: so if the rows of `c` have no
 * padding, what spills over the end of one is overwritten.
 */
static void multiply(const product *whole, size_t rows, size_t columns)
{
    for (size_t end = px_divide_up(columns, LANES), piece; end > 0; end -= piece) {
        piece = next_piece(end, TILE_VECTORS);
        product p = *whole;
        p.b += (end - piece) * LANES;
        p.c += (end - piece) * LANES;
        UNROLL (i, TILE_VECTORS)
            if (piece == i + 1)
                multiply_strip(rows, i + 1, p);
    }
}

/* DOT_ROWS rows, times some rows of the transposed factor. */
typedef struct {
    real *rows;
    const uint8_t *bytes[DOT_ROWS], *next[DOT_ROWS]; /* their raw values, and the next tile's */
    const real *factor;
    double *products;
} dots;

PX_INLINE void add_dots(size_t columns, const reals *values, const real *factor, size_t pitch,
                        reals sums[DOT_ROWS][DOT_COLUMNS])
{
    UNROLL (c, columns) {
        reals weights = *(const reals *)(factor + c * pitch);
#ifdef PX_HAS_FMA
        __asm__("" : "+v"(weights)); /* or GCC loads it again for each row */
#endif
        UNROLL (r, DOT_ROWS)
            sums[r][c] = multiply_add(values[r], weights, sums[r][c]);
    }
}

/* It may convert the rows' whole vectors as it goes, so that memory works while it multiplies. */
PX_INLINE void dot_tile(size_t columns, const px_row_block *block, dots d, bool converts)
{
    const px_row_recipe recipe = *block->recipe;
    const size_t pitch = recipe.pitch, width = block->width;
    reals sums[DOT_ROWS][DOT_COLUMNS], values[DOT_ROWS];
    UNROLL (r, DOT_ROWS)
        UNROLL (c, columns)
            sums[r][c] = splat(0);
    size_t k = 0;
    for (; converts && k + LANES <= recipe.raw.columns; k += LANES) {
        UNROLL (r, DOT_ROWS) {
            __builtin_prefetch(d.next[r] + k);
            values[r] = convert_in_float(&recipe, d.bytes[r], k);
        }
        UNROLL (r, DOT_ROWS)
            *(reals *)(d.rows + r * pitch + k) = values[r];
        add_dots(columns, values, d.factor + k, pitch, sums);
    }
    for (; k < recipe.raw.columns; k += LANES) {
        UNROLL (r, DOT_ROWS)
            values[r] = *(const reals *)(d.rows + r * pitch + k);
        add_dots(columns, values, d.factor + k, pitch, sums);
    }
    UNROLL (r, DOT_ROWS)
        UNROLL (c, columns)
            d.products[r * width + c] = sum_of_lanes(sums[r][c]);
}

static void times_by_dots(const px_row_block *block, const real *factor)
{
    const px_row_recipe *recipe = block->recipe;
    const bool converts = converts_in_float(recipe);
    if (!converts)
        convert(block);
    for (size_t top = 0; top < block->count; top += DOT_ROWS) {
        const size_t place = converts && !block->is_kept ? 0 : top;
        dots d = {.rows = (real *)block->rows + place * recipe->pitch};
        for (size_t r = 0; converts && r < DOT_ROWS; r++) {
            d.bytes[r] = raw_row(block, top + r);
            d.next[r] = raw_row(block, top + r + DOT_ROWS);
            convert_last_in_float(recipe, d.bytes[r], d.rows + r * recipe->pitch);
        }
        for (size_t c = 0, piece; c < block->width; c += piece) {
            piece = next_piece(block->width - c, DOT_COLUMNS);
            d.factor = factor + c * recipe->pitch;
            d.products = block->products + top * block->width + c;
            UNROLL (i, DOT_COLUMNS)
                if (piece == i + 1)
                    dot_tile(i + 1, block, d, converts && c == 0);
        }
    }
}

/* Vectors may run along the rows, which wastes no lanes; but then their lanes must be added. */
static bool takes_dots(size_t columns, size_t width)
{
    enum { COST_OF_ADDING = 10 };
    return width * (px_divide_up(columns, LANES) + COST_OF_ADDING) <
           columns * px_divide_up(width, LANES);
}

static void pack(const px_row_recipe *recipe, const double *factor, size_t width, void *packed)
{
    const size_t columns = recipe->raw.columns;
    const bool transposes = takes_dots(columns, width);
    const size_t down = transposes ? 1 : px_padded_to(width, LANES);
    const size_t along = transposes ? recipe->pitch : 1;
    for (size_t j = 0; j < columns; j++)
        for (size_t c = 0; c < width; c++)
            ((real *)packed)[j * down + c * along] = (real)factor[j * width + c];
}

static void times(const px_row_block *block, const void *packed)
{
    const size_t columns = block->recipe->raw.columns, width = block->width;
    if (takes_dots(columns, width)) {
        times_by_dots(block, packed);
        return;
    }
    const product p = {.a = block->rows,
                       .down = block->recipe->pitch,
                       .along = 1,
                       .b = packed,
                       .pitch = px_padded_to(width, LANES),
                       .depth = columns,
                       .c = block->products,
                       .c_pitch = width};
    convert(block);
    multiply(&p, block->count, width);
}

static void add_transposed(const px_row_block *block, double *sums)
{
    real *left = block->spare;
    const double *products = block->products;
    const size_t count = block->count * block->width, pitch = block->recipe->pitch;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        left[i] = (real)products[i];
    product p = {.a = left,
                 .down = 1,
                 .along = block->width,
                 .b = block->rows,
                 .pitch = pitch,
                 .depth = block->count,

                 .c_pitch = pitch,
                 .adds = true};
    p.c = sums;
    multiply(&p, block->width, block->recipe->raw.columns);
}

/* For the Gram matrix the columns lie in panels, each of which has all its rows together. */
enum {
    GRAM_VECTORS = 3,
    PANEL = GRAM_VECTORS * LANES,
    GRAM_ROWS = LANES < 4              ? 2
                : PX_VECTOR_BYTES < 64 ? 4
                                       : 8
};

PX_INLINE real *column_in(real *panels, size_t column)
{
    return panels + column / PANEL * PANEL * PX_TABLEAU_BLOCK + column % PANEL;
}

static void fill_panels(const px_row_block *block, const double *weights, real *plain,
                        real *weighted)
{
    const real *row = block->rows;
    for (size_t i = 0; i < block->count; i++) {
        convert_row(*block->recipe, raw_row(block, i), block->rows);
        for (size_t j = 0; j < block->recipe->raw.columns; j += LANES) {
            const reals values = *(const reals *)(row + j);
            *(reals *)(column_in(plain, j) + i * PANEL) = values;
            if (weights)
                *(reals *)(column_in(weighted, j) + i * PANEL) = values * (real)weights[i];
        }
    }
}

static void add_gram(const px_row_block *block, const double *weights, double *sums)
{
    const size_t columns = block->recipe->raw.columns, order = block->width;
    real *plain = block->spare, *weighted = weights ? plain + PX_TABLEAU_BLOCK * order : plain;
    fill_panels(block, weights, plain, weighted);
    for (size_t j = 0; j < columns; j += PANEL)
        for (size_t i = 0; i < px_min(j + PANEL, columns); i += GRAM_ROWS) {
            double *corner = sums + i * order + j;
            const product p = {.a = column_in(weighted, i),
                               .down = 1,
                               .along = PANEL,
                               .b = column_in(plain, j),
                               .pitch = PANEL,
                               .depth = block->count,
                               .c = corner,
                               .c_pitch = order,
                               .adds = true};
            multiply_tile(GRAM_ROWS, GRAM_VECTORS, p);
        }
}

#define TABLEAU_LOOPS                                                \
    {                                                                \
        sizeof(real), pack, convert, times, add_transposed, add_gram \
    }

#endif
