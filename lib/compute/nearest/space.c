#include "compute/nearest/space.h"

#include "base/sort.h"

enum { SURVEYED = 15 }; /* rows; medians of so few are near enough, and ignore outliers */

static px_stored_row stored(const px_raw_rows *rows, size_t row)
{
    return (px_stored_row){(const char *)rows->values + row * rows->columns * rows->value_size,
                           rows->value_size, rows->columns};
}

static px_stored_row as_stored(const px_space *space, const double *point)
{
    return (px_stored_row){point, sizeof *point, space->rows.columns};
}

static void load(const px_space *space, const px_raw_rows *rows, size_t row, double *values)
{
    const size_t columns = space->rows.columns;
    if (!rows->starts) {
        space->loops->widen(stored(rows, row), values);
        return;
    }
    memset(values, 0, columns * sizeof *values);
    for (size_t i = rows->starts[row]; i < rows->starts[row + 1] && rows->indices[i] < columns; i++)
        values[rows->indices[i]] = ((const double *)rows->values)[i];
}

double px_space_place(const px_space *space, const px_raw_rows *rows, size_t row, double *point)
{
    load(space, rows, row, point);
    if (space->distance == PX_EUCLIDEAN)
        return 0;
    return space->loops->normalise(point, space->offsets, space->factors, space->rows.columns);
}

/* The lower one, of one or more values, which it sorts. */
static double median(double *values, size_t count)
{
    px_sort_few(values, count);
    return values[(count - 1) / 2];
}

double px_gain_for(double size)
{
    enum { MOST_EXPONENT = 1000 };
    return size > 0 ? ldexp(1, -(int)px_clamp(logb(size), -MOST_EXPONENT, MOST_EXPONENT)) : 1;
}

static double usual_gap(const px_space *space, const px_matrix *points)
{
    double gaps[SURVEYED];
    size_t count = 0;
    for (size_t i = 0; i < points->rows; i++) {
        double gap = 0;
        for (size_t j = 0; j < points->columns; j++)
            gap = fmax(gap, fabs(px_row(points, i)[j] - space->centre[j]) * space->factors[j]);
        if (gap > 0)
            gaps[count++] = gap;
    }
    return count > 0 ? median(gaps, count) : 0;
}

static void find_centre(px_space *space, const px_matrix *points)
{
    for (size_t i = 0; i < points->rows; i++)
        px_space_place(space, &space->rows, i * space->rows.rows / points->rows, px_row(points, i));
    for (size_t j = 0; j < points->columns; j++) {
        double column[SURVEYED] = {0};
        for (size_t i = 0; i < points->rows; i++)
            column[i] = px_row(points, i)[j];
        space->centre[j] = median(column, points->rows);
    }
}

bool px_space_survey(px_space *space, px_arena *arena, px_error *error)
{
    const px_raw_rows *rows = &space->rows;
    const size_t columns = rows->columns;
    const bool cosine = space->distance == PX_COSINE;
    PX_AUTO(px_matrix) points = {0};
    space->offsets = PX_NEW(arena, double, columns);
    space->factors = PX_NEW(arena, double, columns);
    space->centre = PX_NEW(arena, double, columns);
    space->gains = PX_NEW(arena, double, columns);
    space->lengths = PX_NEW(arena, double, cosine ? rows->rows : 0);
    if (!px_arena_check(arena, error) ||
        !px_matrix_resize(&points, px_min(SURVEYED, rows->rows), columns, error))
        return false;
    for (size_t j = 0; j < columns; j++) {
        space->offsets[j] = rows->offsets ? rows->offsets[j] : 0;
        space->factors[j] = rows->divisors ? 1 / fabs(rows->divisors[j]) : 1;
    }
    find_centre(space, &points);
    space->gain = cosine ? 1 : px_gain_for(usual_gap(space, &points));
    space->sums_bytes = !rows->starts && !rows->offsets && rows->value_size == 1 &&
                        !rows->divisors && columns <= PX_MOST_BYTES_SUMMED;
    for (size_t j = 0; j < columns; j++) {
        const double gain = space->gain * space->factors[j];
        if (gain == 0 || !isfinite(gain))
            return px_fail(error, "feature %zu is too large or too small to scale; change its unit",
                           j + 1);
        space->gains[j] = cosine ? 1 : gain;
    }
    return true;
}

bool px_probe_make(px_probe *probe, const px_space *space, const px_raw_rows *queries, size_t query,
                   double *point)
{
    const bool has_bytes = space->sums_bytes && !queries->starts && queries->value_size == 1;
    *probe = (px_probe){.point = point, .bytes = has_bytes ? stored(queries, query).values : NULL};
    if (has_bytes && space->distance == PX_EUCLIDEAN)
        return true;
    probe->length = px_space_place(space, queries, query, point);
    bool finite = true;
    for (size_t j = 0; j < space->rows.columns; j++)
        finite &= isfinite(point[j]) != 0;
    return finite;
}

static px_stored_row dense_row(const px_space *space, size_t row, double *scratch)
{
    if (!space->rows.starts)
        return stored(&space->rows, row);
    load(space, &space->rows, row, scratch);
    return as_stored(space, scratch);
}

static double squared_byte_gap(const px_space *space, const px_probe *probe, size_t row)
{
    return space->loops->squared_byte_gap(probe->bytes, stored(&space->rows, row).values,
                                          space->rows.columns);
}

/* A bound above the cosine, which is quick since it divides no column. */
static double bound_cosine(const px_space *space, const px_probe *probe, size_t row,
                           double *scratch)
{
    const double length = space->lengths[row], doubt = (double)(space->rows.columns + 16) * 0x1p-48;
    if (probe->bytes) {
        const double squares = length * length + probe->length * probe->length;
        return (squares * (1 + doubt) - squared_byte_gap(space, probe, row)) /
               (2 * length * probe->length);
    }
    const double product = space->loops->scaled_dot(probe->point, dense_row(space, row, scratch),
                                                    space->offsets, space->factors);
    return isnormal(length) && isfinite(product) ? product / length + doubt : INFINITY;
}

static double measure_angle(const px_space *space, const px_probe *probe, size_t row, double limit,
                            double *scratch)
{
    const px_nearest_loops *loops = space->loops;
    const size_t columns = space->rows.columns;
    if (probe->length == 0 || space->lengths[row] == 0)
        return probe->length == space->lengths[row] ? 0 : 2;
    if (2 - 2 * bound_cosine(space, probe, row, scratch) > limit)
        return INFINITY;

    /* Gaps keep the digits of small angles, and the product makes right angles tie. */
    px_space_place(space, &space->rows, row, scratch);
    const double square = loops->squared_gap(probe->point, as_stored(space, scratch), space->gains);
    return square < 1 ? square : 2 - 2 * loops->exact_dot(probe->point, scratch, columns);
}

double px_space_measure(const px_space *space, const px_probe *probe, size_t row, double limit,
                        double *scratch)
{
    if (space->distance == PX_COSINE)
        return measure_angle(space, probe, row, limit, scratch);
    if (probe->bytes)
        return space->gain * space->gain * squared_byte_gap(space, probe, row);
    return space->loops->squared_gap(probe->point, dense_row(space, row, scratch), space->gains);
}
