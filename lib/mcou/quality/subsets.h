/*
 * The volume of one box, or of a union of a few. A box is a row of `width` sides: an even number,
 * of which those beyond `axes` are 1. It is aligned for vectors.
 */
#ifndef PX_MCOU_QUALITY_SUBSETS_H
#define PX_MCOU_QUALITY_SUBSETS_H

#include "compute/vector.h"

_Static_assert(PX_VECTOR_WIDTH == 2, "this is for the baseline instruction set");

enum { PX_UNROLLED_BOXES = 7, PX_MOST_FEW_BOXES = 24 };

/* How many are few. Each box doubles the subsets, but with many axes cutting grows faster yet. */
static inline size_t px_few_boxes(size_t axes)
{
    return px_min(PX_UNROLLED_BOXES + (px_max(axes, 10) - 10) / 3, PX_MOST_FEW_BOXES);
}

static inline double px_one_box_volume(const double *box, size_t width)
{
    px_vector product = *(const px_vector *)box;
    for (size_t j = 2; j < width; j += 2)
        product *= *(const px_vector *)(box + j);
    return product[0] * product[1];
}

/* There must be a box, and `spare` must have room for count * count / 2 more. */
double px_few_boxes_volume(const double *boxes, size_t count, size_t axes, size_t width,
                           double *spare);

#endif
