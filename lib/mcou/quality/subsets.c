#include "mcou/quality/subsets.h"

/*
 * Inclusion and exclusion, over the subsets of the boxes as binary numbers. The lanes of a vector
 * are a subset without the first box and with it.
 */
PX_INLINE double measure_subsets(const double *boxes, size_t count, size_t axes, size_t width)
{
    const size_t vectors = (size_t)1 << (count - 1);
    px_vector common[1 << (PX_UNROLLED_BOXES - 1)], volumes[1 << (PX_UNROLLED_BOXES - 1)];
#pragma GCC unroll 64
    for (size_t v = 0; v < vectors; v++)
        volumes[v] = px_splat(1);
    for (const double *side = boxes; side < boxes + axes; side++) {
        common[0] = (px_vector){INFINITY, side[0]};
        volumes[0] *= (px_vector){0, side[0]};
#pragma GCC unroll 8
        for (size_t box = 1; box < count; box++) {
            const size_t known = (size_t)1 << (box - 1);
#pragma GCC unroll 32
            for (size_t v = 0; v < known; v++) {
                common[known + v] = px_lesser(common[v], px_splat(side[box * width]));
                volumes[known + v] *= common[known + v];
            }
        }
    }
#pragma GCC unroll 8
    for (size_t half = vectors / 2; half > 0; half /= 2)
#pragma GCC unroll 32
        for (size_t v = 0; v < half; v++)
            volumes[v] -= volumes[half + v];
    return volumes[0][1] - volumes[0][0];
}

/* The last box, and the others, less what they have in common. */
static double peel(const double *boxes, size_t count, size_t axes, size_t width, double *spare)
{
    const size_t others = count - 1;
    const double *last = boxes + others * width;
    for (size_t i = 0; i < others; i++)
        for (size_t v = 0; v < width / 2; v++)
            ((px_vector *)(spare + i * width))[v] = px_lesser(
                ((const px_vector *)(boxes + i * width))[v], ((const px_vector *)last)[v]);
    const double common = px_few_boxes_volume(spare, others, axes, width, spare + others * width);
    return px_one_box_volume(last, width) - common +
           px_few_boxes_volume(boxes, others, axes, width, spare);
}

double px_few_boxes_volume(const double *boxes, size_t count, size_t axes, size_t width,
                           double *spare)
{
    switch (count) {
    case 1: return px_one_box_volume(boxes, width);
    case 2: return measure_subsets(boxes, 2, axes, width);
    case 3: return measure_subsets(boxes, 3, axes, width);
    case 4: return measure_subsets(boxes, 4, axes, width);
    case 5: return measure_subsets(boxes, 5, axes, width);
    case 6: return measure_subsets(boxes, 6, axes, width);
    case PX_UNROLLED_BOXES: return measure_subsets(boxes, PX_UNROLLED_BOXES, axes, width);
    default: return peel(boxes, count, axes, width, spare);
    }
}
