#include "mcou/quality/hypervolume.h"

#include "mcou/quality/boxes.h"

#include <float.h>
#include <math.h>

static double least_in(const px_matrix *points, size_t column)
{
    double least = INFINITY;
    for (size_t i = 0; i < points->rows; i++)
        least = px_row(points, i)[column] < least ? px_row(points, i)[column] : least;
    return least;
}

/*
 * Turns a criterion into the distance from the reference, in a unit that puts the longest between
 * 1 and 2, so that no product overflows. The unit is a power of two, whose exponent is returned.
 */
static int turn_into_sides(px_matrix *points, size_t column, double least, double reference)
{
    const double longest = px_clamp(reference - least, DBL_MIN, DBL_MAX);
    const int exponent = ilogb(longest);
    const double scale = ldexp(1, -exponent);
    for (size_t i = 0; i < points->rows; i++) {
        double *value = &px_row(points, i)[column];
        *value = reference * scale - *value * scale;
    }
    return exponent;
}

static bool keep_inside(const px_matrix *points, const double *reference, px_matrix *inside,
                        px_error *error)
{
    if (!px_matrix_resize(inside, points->rows, points->columns, error))
        return false;
    inside->rows = 0;
    for (size_t i = 0; i < points->rows; i++) {
        for (size_t j = 0; j < points->columns; j++)
            px_row(inside, inside->rows)[j] = px_row(points, i)[j];
        inside->rows += px_beats_reference(px_row(points, i), reference, points->columns);
    }
    return true;
}

bool px_hypervolume(const px_matrix *points, const double *reference, const px_monitor *monitor,
                    double *volume, px_error *error)
{
    PX_AUTO(px_matrix) boxes = {0};
    if (!keep_inside(points, reference, &boxes, error))
        return false;
    *volume = 0;
    if (boxes.rows == 0)
        return true;

    int exponent = 0;
    for (size_t j = 0; j < boxes.columns; j++) {
        const double least = least_in(&boxes, j);
        if (isinf(least)) {
            *volume = INFINITY;
            return true;
        }
        exponent += turn_into_sides(&boxes, j, least, reference[j]);
    }
    double scaled;
    if (!(boxes.columns <= 3 ? px_sweep_volume(&boxes, &scaled, error)
                             : px_carve_volume(&boxes, monitor, &scaled, error)))
        return false;
    *volume = ldexp(scaled, exponent);
    return (scaled > DBL_MIN / DBL_EPSILON && isnormal(*volume)) ||
           px_fail(error, "the hypervolume is beyond the range of floating-point numbers; "
                          "give the criteria other units");
}
