/* The native loops over a block of dense rows, for each instruction set and arithmetic. */
#ifndef PX_COMPUTE_ALGEBRA_LOOPS_H
#define PX_COMPUTE_ALGEBRA_LOOPS_H

#include "compute/algebra/engine.h"

enum { PX_WIDEST_LANES = 16 }; /* every pitch is a multiple of this */

enum { PX_GRAM_PANEL = 48 }; /* and the order of every triangle of sums, of this */

/* How raw rows become rows of reals, `pitch` apart, which end in zeros. */
typedef struct {
    px_raw_rows raw;
    size_t pitch;
    const double *scales; /* 1 / divisor; or NULL if one of those is out of range */
    /* Unless NULL, a byte becomes (byte - high) * gain + low in float, with hardly more error. */
    const float *highs, *gains, *lows;
} px_row_recipe;

typedef struct {
    const px_row_recipe *recipe;
    const uint32_t *picks; /* or NULL */
    size_t first, count, width;
    bool is_kept;     /* the rows are needed after times() */
    void *rows;       /* PX_TABLEAU_BLOCK * pitch reals, whose padding is 0 */
    void *spare;      /* PX_TABLEAU_BLOCK * width reals */
    double *products; /* PX_TABLEAU_BLOCK * width, and PX_WIDEST_LANES more */
} px_row_block;

typedef struct {
    size_t real_size;
    /* `packed` is 0, and has room for the pitch times the width, padded. */
    void (*pack)(const px_row_recipe *recipe, const double *factor, size_t width, void *packed);
    void (*convert)(const px_row_block *block);
    void (*times)(const px_row_block *block, const void *packed); /* which converts too */
    /* Adds to `width` rows of sums, `pitch` apart. */
    void (*add_transposed)(const px_row_block *block, double *sums);
    /* Converts, and adds to a triangle whose order is the width. It needs two spares. */
    void (*add_gram)(const px_row_block *block, const double *weights, double *sums);
} px_tableau_loops;

/*
 * Adds the exact products of each two columns of bytes, and of a column of ones after the last, to
 * the upper triangle of `sums`. Its order, and the columns of `scratch`, are padded to
 * PX_GRAM_PANEL.
 */
enum { PX_BYTE_WORDS = 256 }; /* `scratch` has so many rows */
typedef void px_byte_gram(const px_raw_rows *raw, size_t first, size_t end, uint32_t *scratch,
                          double *sums);

/* For a ruler, on a dense row. */
struct px_row_loops {
    double (*distance)(const px_raw_rows *raw, size_t row, const double *point,
                       const double *scales);
    void (*add)(const px_raw_rows *raw, size_t row, double weight, const double *anchors,
                double *sums);
};

extern const struct px_row_loops px_row_loops_baseline, px_row_loops_avx2, px_row_loops_avx512;
extern const px_tableau_loops px_float_tableau_baseline, px_float_tableau_avx2,
    px_float_tableau_avx512, px_double_tableau_baseline, px_double_tableau_avx2,
    px_double_tableau_avx512;
px_byte_gram px_byte_gram_baseline, px_byte_gram_avx2, px_byte_gram_avx512;

#endif
