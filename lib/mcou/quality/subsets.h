/*
 * The volume of one box, or of a union of a few. A box is a row of `width` sides: an even number,
 * of which those beyond `axes` are 1. It is aligned for vectors.
 */
#ifndef PX_MCOU_QUALITY_SUBSETS_H
#define PX_MCOU_QUALITY_SUBSETS_H

#include "compute/vector.h"

_Static_assert(PX_VECTOR_WIDTH == 2, "this is for the baseline instruction set");

enum { PX_FEW_BOXES = 7 };

static inline double px_box_volume(const double *box, size_t width)
{
    px_vector product = *(const px_vector *)box;
    for (size_t j = 2; j < width; j += 2)
        product *= *(const px_vector *)(box + j);
    return product[0] * product[1];
}

/* Of 1 to PX_FEW_BOXES boxes. */
double px_few_boxes_volume(const double *boxes, size_t count, size_t axes, size_t width);

#endif
