/* The core of every matrix product. */
#ifndef PX_COMPUTE_DENSE_TILES_H
#define PX_COMPUTE_DENSE_TILES_H

#include "compute/dense/floats.h"

/*
 * A tile is the part of a product that is summed in registers: up to MOST_ROWS rows of VECTORS.
 * WITH_CONSTANT_ROWS() has a function compiled for each number of rows, its first argument.
 */
#define ROWS_CASE(rows, function, ...) \
    case rows:                         \
        function(rows, __VA_ARGS__);   \
        break;
#define UP_TO_6_ROWS(...)     \
    ROWS_CASE(1, __VA_ARGS__) \
    ROWS_CASE(2, __VA_ARGS__) \
    ROWS_CASE(3, __VA_ARGS__) \
    ROWS_CASE(4, __VA_ARGS__) \
    ROWS_CASE(5, __VA_ARGS__) \
    ROWS_CASE(6, __VA_ARGS__)
#ifdef PX_FOR_AVX512
enum { MOST_ROWS = 8 };
#define WITH_CONSTANT_ROWS(rows, ...) \
    switch (rows) {                   \
        UP_TO_6_ROWS(__VA_ARGS__)     \
        ROWS_CASE(7, __VA_ARGS__)     \
        ROWS_CASE(8, __VA_ARGS__)     \
    }
#else
enum { MOST_ROWS = 6 };
#define WITH_CONSTANT_ROWS(rows, ...) \
    switch (rows) {                   \
        UP_TO_6_ROWS(__VA_ARGS__)     \
    }
#endif

typedef reals tile[MOST_ROWS][VECTORS];

/* The last two tiles share what is left, since a low one would wait for its own sums. */
PX_INLINE size_t next_rows(size_t left)
{
    return left <= MOST_ROWS ? left : left < 2 * MOST_ROWS ? left / 2 : MOST_ROWS;
}

/* sums[r][v] += a[r * down + k * along] * b[k * VECTORS + v], for each k below `depth` in turn. */
PX_INLINE void accumulate(size_t rows, size_t vectors, tile sums, const float *a, size_t down,
                          size_t along, const reals *b, size_t depth)
{
    for (size_t k = 0; k < depth; k++, a += along, b += VECTORS)
        UNROLL (r, rows)
            UNROLL (v, vectors)
                sums[r][v] = multiply_add(splat(a[r * down]), b[v], sums[r][v]);
}

#endif
