/* A sum over rows. They are cut into shares by their number alone, which are added in order. */
#ifndef PX_COMPUTE_ALGEBRA_SHARES_H
#define PX_COMPUTE_ALGEBRA_SHARES_H

#include "base/error.h"

typedef struct {
    size_t first, end; /* rows; the first is a multiple of PX_TABLEAU_BLOCK */
    double *sums;      /* all 0, to be added to */
    void *scratch;     /* the thread's: 0 at first, and then as its last share left it */
} px_share;

typedef struct {
    size_t rows, size; /* the sum has `size` numbers, which may be none */
    size_t row_cost;   /* in multiplications, roughly */
    size_t scratch_bytes;
    void (*add)(const void *context, px_share share); /* on any thread */
    const void *context;
} px_row_sum;

PX_MUST_USE bool px_sum_rows(const px_row_sum *sum, double *total, px_error *error);

#endif
