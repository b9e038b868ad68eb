/* The products of a block of reals. A tile is the part of one that is summed in registers. */
#ifndef PX_COMPUTE_ALGEBRA_PRODUCTS_H
#define PX_COMPUTE_ALGEBRA_PRODUCTS_H

#include "compute/algebra/conversion.h"

#ifdef PX_FOR_AVX512
enum { TILE_ROWS = 6, TILE_VECTORS = 4, DOT_ROWS = 4 };
#else
enum { TILE_ROWS = 6, TILE_VECTORS = 2, DOT_ROWS = 2 };
#endif
enum { DOT_COLUMNS = 5, HALVES = LANES / PX_VECTOR_WIDTH };

/* Cuts what is left into pieces of up to `most`, evenly, since a small tile waits for its sums. */
PX_INLINE size_t next_piece(size_t left, size_t most)
{
    return left <= most ? left : left < 2 * most ? left / 2 : most;
}

/* c[i * c_pitch + j] gains, or becomes, the sum over k of a[i * down + k * along] * b[k * pitch +
 * j]. */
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

PX_INLINE void multiply_tile(size_t rows, size_t vectors, product p)
{
    reals sums[TILE_ROWS][TILE_VECTORS];
    UNROLL (r, rows)
        UNROLL (v, vectors) {
            sums[r][v] = splat(0);
            __builtin_prefetch(p.c + r * p.c_pitch + v * LANES, 1);
        }
    for (size_t k = 0; k < p.depth; k++, p.a += p.along, p.b += p.pitch)
        UNROLL (r, rows)
            UNROLL (v, vectors)
                sums[r][v] =
                    multiply_add(splat(p.a[r * p.down]), ((const reals *)p.b)[v], sums[r][v]);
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
 * padding, what spills over the end of one is overwritten. It may skip what is below the diagonal.
 */
static void multiply(const product *whole, size_t rows, size_t columns, bool is_symmetric)
{
    for (size_t end = px_divide_up(columns, LANES), piece; end > 0; end -= piece) {
        piece = next_piece(end, TILE_VECTORS);
        product p = *whole;
        p.b += (end - piece) * LANES;
        p.c += (end - piece) * LANES;
        UNROLL (i, TILE_VECTORS)
            if (piece == i + 1)
                multiply_strip(is_symmetric ? px_min(rows, end * LANES) : rows, i + 1, p);
    }
}

PX_INLINE real sum_of_lanes(reals vector)
{
#ifdef PX_FOR_AVX512
    return REAL_INTRINSIC(reduce_add)(vector);
#else
    UNROLL (round, (size_t)__builtin_ctz(LANES)) {
        reals opposite;
        UNROLL (lane, LANES)
            opposite[lane] = vector[lane ^ (LANES >> (round + 1))];
        vector += opposite;
    }
    return vector[0];
#endif
}

/* DOT_ROWS rows of the block, from `top` on, times some rows of the transposed factor. */
PX_INLINE void dot_tile(size_t columns, const px_row_block *block, size_t top, const real *factor,
                        double *products)
{
    const size_t pitch = block->recipe->pitch, depth = block->recipe->raw.columns;
    const real *rows = (const real *)block->rows + top * pitch;
    reals sums[DOT_ROWS][DOT_COLUMNS];
    UNROLL (r, DOT_ROWS)
        UNROLL (c, columns)
            sums[r][c] = splat(0);
    for (size_t k = 0; k < depth; k += LANES)
        UNROLL (c, columns) {
            reals weights = *(const reals *)(factor + c * pitch + k);
#ifdef PX_HAS_FMA
            __asm__("" : "+v"(weights)); /* or GCC loads it again for each row */
#endif
            UNROLL (r, DOT_ROWS)
                sums[r][c] =
                    multiply_add(*(const reals *)(rows + r * pitch + k), weights, sums[r][c]);
        }
    UNROLL (r, DOT_ROWS)
        UNROLL (c, columns)
            products[(top + r) * block->width + c] = sum_of_lanes(sums[r][c]);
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
    const bool dots = takes_dots(columns, width);
    const size_t down = dots ? 1 : px_padded_to(width, LANES), along = dots ? recipe->pitch : 1;
    for (size_t j = 0; j < columns; j++)
        for (size_t c = 0; c < width; c++)
            ((real *)packed)[j * down + c * along] = (real)factor[j * width + c];
}

static void times(const px_row_block *block, const void *packed)
{
    const size_t columns = block->recipe->raw.columns, pitch = block->recipe->pitch;
    const size_t width = block->width;
    if (!takes_dots(columns, width)) {
        const product p = {.a = block->rows,
                           .down = pitch,
                           .along = 1,
                           .b = packed,
                           .pitch = px_padded_to(width, LANES),
                           .depth = columns,
                           .c = block->products,
                           .c_pitch = width};
        multiply(&p, block->count, width, false);
        return;
    }
    for (size_t c = 0, piece; c < width; c += piece) {
        piece = next_piece(width - c, DOT_COLUMNS);
        for (size_t top = 0; top < block->count; top += DOT_ROWS)
            UNROLL (i, DOT_COLUMNS)
                if (piece == i + 1)
                    dot_tile(i + 1, block, top, (const real *)packed + c * pitch,
                             block->products + c);
    }
}

/* sums += left transposed * the block, where the rows of `left` are the block's width apart. */
static void add_product(const px_row_block *block, const real *left, size_t rows, bool is_symmetric,
                        double *sums)
{
    const size_t pitch = block->recipe->pitch;
    const product p = {.a = left,
                       .down = 1,
                       .along = block->width,
                       .b = block->rows,
                       .pitch = pitch,
                       .depth = block->count,
                       .c = sums,
                       .c_pitch = pitch,
                       .adds = true};
    multiply(&p, rows, block->recipe->raw.columns, is_symmetric);
}

static void add_transposed(const px_row_block *block, double *sums)
{
    real *left = block->spare;
    const double *products = block->products;
    const size_t count = block->count * block->width;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        left[i] = (real)products[i];
    add_product(block, left, block->width, false, sums);
}

static void add_gram(const px_row_block *block, const double *weights, double *sums)
{
    const size_t vectors = block->width / LANES;
    const reals *rows = block->rows;
    reals *weighted = block->spare;
    for (size_t i = 0; weights && i < block->count; i++)
        for (size_t v = i * vectors; v < (i + 1) * vectors; v++)
            weighted[v] = rows[v] * (real)weights[i];
    add_product(block, weights ? block->spare : block->rows, block->recipe->raw.columns, true,
                sums);
}

#define TABLEAU_LOOPS                                                \
    {                                                                \
        sizeof(real), pack, convert, times, add_transposed, add_gram \
    }

#endif
