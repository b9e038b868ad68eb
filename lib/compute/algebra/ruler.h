/* Single rows in their own units, in double on the host, where products would cancel digits. */
#ifndef PX_COMPUTE_ALGEBRA_RULER_H
#define PX_COMPUTE_ALGEBRA_RULER_H

#include "compute/algebra/tableau.h"

typedef struct {
    px_raw_rows raw;      /* its offsets and divisors play no part */
    const double *scales; /* of the columns' gaps */
    const struct px_row_loops *loops;
} px_ruler;

px_ruler px_ruler_for(const px_raw_rows *raw, const double *scales, px_simd simd);

typedef struct {
    const double *values;
    double square; /* for sparse rows: its squared distance from a row of zeros */
} px_landmark;

px_landmark px_landmark_at(const px_ruler *ruler, const double *values);

double px_squared_gap(const px_ruler *ruler, size_t row, px_landmark landmark);

/* For rows that are taken out of order. */
void px_prefetch_row(const px_ruler *ruler, size_t row);

/* sums += weight * (row - anchors). Where a sparse row has no entry, the anchor must be 0. */
void px_add_row(const px_ruler *ruler, size_t row, double weight, const double *anchors,
                double *sums);

/* The same for any anchors. For sparse rows, `support` lists the columns where they are not 0. */
void px_add_gap(const px_ruler *ruler, size_t row, double weight, const double *anchors,
                const uint32_t *support, size_t support_size, double *sums);

#endif
