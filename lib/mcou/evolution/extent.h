/* How far the finite values of a column reach. */
#ifndef PX_MCOU_EVOLUTION_EXTENT_H
#define PX_MCOU_EVOLUTION_EXTENT_H

#include "base/matrix.h"

/* Halves cannot overflow. Both are 0 if no value is finite. */
typedef struct {
    double half_low, half_width;
} px_extent;

static inline px_extent px_extent_of(const px_matrix *matrix, size_t column)
{
    px_limits limits = PX_NO_LIMITS;
    px_limits_widen(&limits, matrix, column);
    const double low = limits.low, high = limits.high;
    return low <= high ? (px_extent){low / 2, high / 2 - low / 2} : (px_extent){0};
}

#endif
