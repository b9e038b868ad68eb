/* Arithmetic on single points, dense or sparse. */
#include "learn/svm/points.h"

#include <math.h>
#include <string.h>

px_points px_points_from(const px_points *points, size_t first)
{
    px_points view = *points;
    view.count -= first;
    view.lifts += first;
    if (points->frame->sparse) {
        view.sparse.starts += first;
        view.sparse.rows -= first;
    } else {
        view.panels =
            (char *)view.panels + px_point_offset(points, first) * px_value_size(points->precision);
    }
    return view;
}

size_t px_points_width(const px_points *points)
{
    if (!points->frame->sparse)
        return points->frame->dimension;
    return PX_SPARSE_COST * points->sparse.starts[points->count] / px_max(points->count, 1);
}

PX_INLINE void copy_coordinates(char *to, const char *from, size_t dimension, size_t size)
{
    for (size_t k = 0; k < dimension; k++)
        memcpy(to + k * PX_PANEL * size, from + k * PX_PANEL * size, size);
}

void px_point_copy(px_points *to, size_t place, const px_points *from, size_t point)
{
    const size_t size = px_value_size(from->precision), dimension = from->frame->dimension;
    char *copy = (char *)to->panels + px_point_offset(to, place) * size;
    const char *original = (const char *)from->panels + px_point_offset(from, point) * size;
    if (from->precision == PX_QUICK)
        copy_coordinates(copy, original, dimension, sizeof(float));
    else
        copy_coordinates(copy, original, dimension, sizeof(double));
    to->lifts[place] = from->lifts[point];
}

static double squared_norm(const px_points *points, size_t point)
{
    double sum = 0;
    if (points->frame->sparse) {
        const px_entries u = px_data_entries(&points->sparse, point);
        for (size_t i = 0; i < u.count; i++)
            sum += u.values[i] * u.values[i];
    } else {
        const double *u = (const double *)points->panels + px_point_offset(points, point);
        for (size_t k = 0; k < points->frame->dimension; k++)
            sum += u[k * PX_PANEL] * u[k * PX_PANEL];
    }
    return sum;
}

double px_point_magnitude(const px_points *points, size_t point)
{
    const px_svm_kernel kernel = points->frame->kernel;
    if (kernel.shape == PX_RBF || kernel.shape == PX_SIGMOID)
        return 1;
    const double norm = fabs(squared_norm(points, point) + 2 * points->lifts[point]);
    return kernel.shape == PX_LINEAR ? norm
                                     : pow(kernel.gamma * norm + fabs(kernel.coef0), kernel.degree);
}

void px_panel_dots(const px_points *points, size_t first, const double *vector, double *dots)
{
    double sums[PX_PANEL] = {0};
    if (points->frame->sparse) {
        for (size_t lane = 0; lane < PX_PANEL; lane++) {
            const px_entries u = px_data_entries(&points->sparse, first + lane);
            for (size_t i = 0; i < u.count; i++)
                sums[lane] += u.values[i] * vector[u.indices[i]];
        }
    } else {
        const double *u = (const double *)points->panels + px_point_offset(points, first);
        for (size_t k = 0; k < points->frame->dimension; k++, u += PX_PANEL)
#pragma GCC unroll 16
            for (size_t lane = 0; lane < PX_PANEL; lane++)
                sums[lane] += u[lane] * vector[k];
    }
    memcpy(dots, sums, sizeof sums);
}

void px_point_add(const px_points *points, size_t point, double factor, double *vector)
{
    if (points->frame->sparse) {
        const px_entries u = px_data_entries(&points->sparse, point);
        for (size_t i = 0; i < u.count; i++)
            vector[u.indices[i]] += factor * u.values[i];
    } else {
        const double *u = (const double *)points->panels + px_point_offset(points, point);
        for (size_t k = 0; k < points->frame->dimension; k++)
            vector[k] += factor * u[k * PX_PANEL];
    }
}

/* Each term of the dot product adds a rounding to the exponent, and so do the steps after it. */
double px_quick_error(const px_points *points, size_t point)
{
    const double rounding = 2.5e-8; /* the root mean square of a float's, relatively */
    const double exponent = -2 * points->frame->kernel.gamma * points->lifts[point];
    return rounding * (1 + exponent * sqrt((double)points->frame->dimension / 3 + 4));
}
