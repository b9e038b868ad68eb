/*
 * A tableau X: a data set that is loaded on a device once, and then multiplied many times.
 * Every result is the same for any number of threads. Several threads may use one tableau at once,
 * and within a parallel region an operation runs on its caller's thread alone.
 */
#ifndef PX_COMPUTE_ALGEBRA_TABLEAU_H
#define PX_COMPUTE_ALGEBRA_TABLEAU_H

#include "base/matrix.h"
#include "compute/compute.h"

/* Rows in their own units. X has (value - offset) / divisor, worked out in double. */
typedef struct {
    size_t rows, columns;             /* there may be no rows, but there is a column */
    const void *values;               /* row by row */
    size_t value_size;                /* 1, 4 or 8: unsigned bytes, floats or doubles */
    const size_t *starts;             /* NULL if dense; else where each row's doubles start, */
    const uint32_t *indices;          /* and their columns, which rise */
    const double *offsets, *divisors; /* either may be NULL, for 0 or 1 */
} px_raw_rows;

static inline size_t px_stored_values(const px_raw_rows *rows)
{
    return rows->starts ? rows->starts[rows->rows] : rows->rows * rows->columns;
}

/* On average, and at least 1. */
static inline size_t px_values_per_row(const px_raw_rows *rows)
{
    return rows->starts ? px_stored_values(rows) / px_max(1, rows->rows) + 1 : rows->columns;
}

/* Of the factors, and of sums within a block of rows. Blocks are added in double, in order. */
typedef enum { PX_IN_FLOAT, PX_IN_DOUBLE } px_arithmetic;

enum { PX_TABLEAU_BLOCK = 96 }; /* rows */

typedef struct px_tableau px_tableau;

/* Fails if the rows are sparse, and OpenCL was asked for on the command line. */
PX_MUST_USE bool px_check_sparse_device(bool is_sparse, const px_compute *compute, px_error *error);

/*
 * `opencl` is what px_compute_choose() gave, or NULL for the native code, which also takes sparse
 * rows whatever the device. What `rows` points to must outlive the tableau.
 */
px_tableau *px_tableau_load(const px_raw_rows *rows, px_arithmetic arithmetic, px_simd simd,
                            px_opencl *opencl, px_error *error);
void px_tableau_free(px_tableau *tableau);
PX_DEFINE_AUTO_POINTER(px_tableau)

/* In all that follows, matrices are row by row, and the caller has made room for the results. */

/* product (rows x width) = X * factor (columns x width). No dense row depends on another. */
PX_MUST_USE bool px_tableau_times(px_tableau *tableau, const double *factor, size_t width,
                                  double *product, px_error *error);

/* product (columns x width) = X transposed * factor (rows x width). */
PX_MUST_USE bool px_tableau_transposed_times(px_tableau *tableau, const double *factor,
                                             size_t width, double *product, px_error *error);

/*
 * Is shown `count` rows of X * factor, and may change them. Threads call it at once, and for each
 * block once: `first` is a multiple of PX_TABLEAU_BLOCK, and `count` is no more than that.
 */
typedef void px_block_visitor(void *context, size_t first, size_t count, double *products);

/*
 * Both products in one pass over the data, as a gradient needs them: `sums` (columns x width),
 * unless it is NULL, becomes X transposed * what the visitor has left of X * factor.
 */
PX_MUST_USE bool px_tableau_pass(px_tableau *tableau, const double *factor, size_t width,
                                 px_block_visitor *visit, void *context, double *sums,
                                 px_error *error);

/* Shows the visitor X * factor for the listed rows alone. Its `first` is a place in the list. */
PX_MUST_USE bool px_tableau_visit(px_tableau *tableau, const uint32_t *picks, size_t count,
                                  const double *factor, size_t width, px_block_visitor *visit,
                                  void *context, px_error *error);

/* gram (columns x columns, both halves) = X transposed * diagonal(weights) * X. NULL is all 1. */
PX_MUST_USE bool px_tableau_gram(px_tableau *tableau, const double *weights, double *gram,
                                 px_error *error);

/* Writes out a row in its own units. */
void px_raw_row_values(const px_raw_rows *rows, size_t row, double *values);

/* Writes out `count` rows of X, in double, on the host. */
void px_expand_rows(const px_raw_rows *rows, size_t first, size_t count, double *values);

#endif
