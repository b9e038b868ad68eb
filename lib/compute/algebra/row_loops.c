/* A ruler's loops over one dense row, compiled once for each instruction set. */
#include "compute/algebra/loops.h"
#include "compute/values.h"

PX_INLINE px_vector add_square(px_vector sum, const uint8_t *values, size_t size, size_t j,
                               const double *point, const double *scales)
{
    const px_vector gap =
        (values_at(values, size, j) - doubles_at(point, j)) * doubles_at(scales, j);
    return px_multiply_add(gap, gap, sum);
}

PX_INLINE double distance_for(size_t size, const px_raw_rows *raw, size_t row, const double *point,
                              const double *scales)
{
    enum { STEP = 2 * PX_VECTOR_WIDTH };
    const uint8_t *values = (const uint8_t *)raw->values + row * raw->columns * size;
    px_vector even = {0}, odd = {0};
    size_t j = 0;
    for (; j + STEP <= raw->columns; j += STEP) {
        even = add_square(even, values, size, j, point, scales);
        odd = add_square(odd, values, size, j + PX_VECTOR_WIDTH, point, scales);
    }
    double sum = 0;
    for (size_t lane = 0; j > 0 && lane < PX_VECTOR_WIDTH; lane++)
        sum += even[lane] + odd[lane];
    for (; j < raw->columns; j++) {
        const double gap = (value_at(values, size, j) - point[j]) * scales[j];
        sum += gap * gap;
    }
    return sum;
}

static double distance(const px_raw_rows *raw, size_t row, const double *point,
                       const double *scales)
{
    switch (raw->value_size) {
    case 1: return distance_for(1, raw, row, point, scales);
    case sizeof(float): return distance_for(sizeof(float), raw, row, point, scales);
    default: return distance_for(sizeof(double), raw, row, point, scales);
    }
}

PX_INLINE void add_for(size_t size, const px_raw_rows *raw, size_t row, double weight,
                       const double *anchors, double *sums)
{
    const size_t columns = raw->columns;
    const uint8_t *values = (const uint8_t *)raw->values + row * columns * size;
    size_t j = 0;
    for (; j + PX_VECTOR_WIDTH <= columns; j += PX_VECTOR_WIDTH)
        *(loose_doubles *)(sums + j) +=
            weight * (values_at(values, size, j) - doubles_at(anchors, j));
    for (; j < columns; j++)
        sums[j] += weight * (value_at(values, size, j) - anchors[j]);
}

static void add(const px_raw_rows *raw, size_t row, double weight, const double *anchors,
                double *sums)
{
    switch (raw->value_size) {
    case 1: add_for(1, raw, row, weight, anchors, sums); break;
    case sizeof(float): add_for(sizeof(float), raw, row, weight, anchors, sums); break;
    default: add_for(sizeof(double), raw, row, weight, anchors, sums);
    }
}

const struct px_row_loops PX_SIMD_NAME(px_row_loops) = {distance, add};
