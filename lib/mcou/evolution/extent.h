/* How far the finite values of a column reach. */
#ifndef PX_MCOU_EVOLUTION_EXTENT_H
#define PX_MCOU_EVOLUTION_EXTENT_H

#include "base/matrix.h"

#include <math.h>

/* Halves cannot overflow. Both are 0 if no value is finite. */
typedef struct {
    double half_low, half_width;
} px_extent;

static inline px_extent px_extent_of(const px_matrix *matrix, size_t column)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double value = px_row(matrix, row)[column];
        low = isfinite(value) && value < low ? value : low;
        high = isfinite(value) && value > high ? value : high;
    }
    return low <= high ? (px_extent){low / 2, high / 2 - low / 2} : (px_extent){0};
}

#endif
