/* A point dominates a box, whose sides are its distances from the reference. */
#include "mcou/quality/hypervolume.h"

#include "base/memory.h"
#include "base/sum.h"
#include "mcou/quality/crew.h"

#include <float.h>

/* Each criterion gets a power of two as its unit, so that no product of sides overflows. */
typedef struct {
    double scale, reference; /* the reference is scaled */
} ruler;

/* The longest side that counts is between 1 and 2; or up to 4 if it overflows unscaled. */
static const double LONGEST_SIDE = 4;

static double side_of(const ruler *r, double value)
{
    return px_clamp(r->reference - value * r->scale, 0, LONGEST_SIDE);
}

/* The best value of each criterion among the points that count. Returns their number. */
static size_t find_ideal(const px_matrix *points, const double *reference, double *ideal)
{
    size_t inside = 0;
    memcpy(ideal, reference, points->columns * sizeof *ideal);
    for (size_t i = 0; i < points->rows; i++) {
        const double *point = px_row(points, i);
        if (!px_beats_reference(point, reference, points->columns))
            continue;
        inside++;
        for (size_t j = 0; j < points->columns; j++)
            ideal[j] = point[j] < ideal[j] ? point[j] : ideal[j];
    }
    return inside;
}

/* Each point adds the strip by which it beats the one before it in the second criterion. */
static double sweep_plane(const px_matrix *points, const ruler *rulers)
{
    px_sum area = {0};
    double covered = 0;
    for (size_t i = 0; i < points->rows; i++) {
        const double depth = side_of(&rulers[1], px_row(points, i)[1]);
        px_sum_add(&area, side_of(&rulers[0], px_row(points, i)[0]) * (depth - covered));
        covered = depth;
    }
    return px_sum_total(area);
}

/*
 * Puts a point on the staircase that the points before it form in the last two criteria, and
 * returns the area that it adds. The staircase is a list of points, numbered from 1, that starts
 * and ends at 0.
 */
static double add_step(const px_front *front, const ruler *rulers, uint32_t *next, uint32_t number)
{
    const px_matrix *points = &front->points;
    const uint32_t anchor = front->anchors[number - 1];
    const double *own = px_row(points, number - 1), depth = side_of(&rulers[2], own[2]);
    double area = 0, edge = side_of(&rulers[1], own[1]);
    double covered = anchor == 0 ? 0 : side_of(&rulers[2], px_row(points, anchor - 1)[2]);
    uint32_t step = next[anchor];
    for (;; step = next[step]) {
        const double width = step == 0 ? 0 : side_of(&rulers[1], px_row(points, step - 1)[1]);
        area += (edge - width) * (depth - covered);
        if (step == 0 || px_row(points, step - 1)[2] < own[2])
            break;
        edge = width;
        covered = side_of(&rulers[2], px_row(points, step - 1)[2]);
    }
    next[anchor] = number;
    next[number] = step;
    return area;
}

static bool sweep_space(const px_front *front, const ruler *rulers, double *volume, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *next = PX_NEW(&scratch, uint32_t, front->points.rows + 1);
    if (!px_arena_check(&scratch, error))
        return false;
    px_sum sum = {0};
    for (uint32_t i = 0; i < front->points.rows; i++)
        px_sum_add(&sum, side_of(&rulers[0], px_row(&front->points, i)[0]) *
                             add_step(front, rulers, next, i + 1));
    *volume = px_sum_total(sum);
    return true;
}

static bool carve(const px_matrix *points, const ruler *rulers, const px_monitor *monitor,
                  double *volume, px_error *error)
{
    PX_AUTO(px_matrix) boxes = {0};
    if (!px_matrix_resize(&boxes, points->rows, points->columns, error))
        return false;
    boxes.rows = 0;
    for (size_t i = 0; i < points->rows; i++) {
        double *box = px_row(&boxes, boxes.rows);
        bool solid = true;
        for (size_t j = 0; j < points->columns; j++) {
            box[j] = side_of(&rulers[j], px_row(points, i)[j]);
            solid &= box[j] > 0;
        }
        boxes.rows += solid;
    }
    return px_carve_volume(&boxes, monitor, volume, error);
}

static bool measure(const px_front *front, const ruler *rulers, const px_monitor *monitor,
                    double *volume, px_error *error)
{
    const px_matrix *points = &front->points;
    switch (points->columns) {
    case 1: *volume = side_of(rulers, points->values[0]); return true;
    case 2: *volume = sweep_plane(points, rulers); return true;
    case 3: return sweep_space(front, rulers, volume, error);
    default: return carve(points, rulers, monitor, volume, error);
    }
}

bool px_hypervolume(const px_front *front, const double *reference, const px_monitor *monitor,
                    double *volume, px_error *error)
{
    double ideal[PX_MOST_CRITERIA], scaled;
    ruler rulers[PX_MOST_CRITERIA];
    *volume = 0;
    if (front->rows == 0 || find_ideal(&front->points, reference, ideal) == 0)
        return true;

    int exponent = 0;
    for (size_t j = 0; j < front->points.columns; j++) {
        if (isinf(ideal[j])) {
            *volume = INFINITY;
            return true;
        }
        const int own = ilogb(px_clamp(reference[j] - ideal[j], DBL_MIN, DBL_MAX));
        rulers[j] = (ruler){ldexp(1, -own), ldexp(reference[j], -own)};
        exponent += own;
    }
    if (!measure(front, rulers, monitor, &scaled, error))
        return false;
    *volume = ldexp(scaled, exponent);
    return (scaled > DBL_MIN / DBL_EPSILON && isnormal(*volume)) ||
           px_fail(error, "the hypervolume is beyond the range of floating-point numbers; "
                          "give the criteria other units");
}
