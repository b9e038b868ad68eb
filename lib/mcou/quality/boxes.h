/*
 * The volume of a union of boxes that all have a corner at the origin. A box is a row of the
 * lengths of its sides, none negative. Boxes may repeat, and may lie within others.
 */
#ifndef PX_MCOU_QUALITY_BOXES_H
#define PX_MCOU_QUALITY_BOXES_H

#include "base/matrix.h"
#include "base/monitor.h"

/* Kahan's sum, whose error does not grow with the number of terms. Start it zeroed. */
typedef struct {
    double total, excess;
} px_sum;

static inline void px_sum_add(px_sum *sum, double term)
{
    const double corrected = term - sum->excess, total = sum->total + corrected;
    sum->excess = (total - sum->total) - corrected;
    sum->total = total;
}

/* sweep.c: up to three sides, in O(n log n) comparisons. */
PX_MUST_USE bool px_sweep_volume(const px_matrix *boxes, double *volume, px_error *error);

/* crew.c: any number of sides. It fails early if it would not end within hours. */
PX_MUST_USE bool px_carve_volume(const px_matrix *boxes, const px_monitor *monitor, double *volume,
                                 px_error *error);

#endif
