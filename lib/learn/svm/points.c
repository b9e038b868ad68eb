/* Makes points of rows. */
#include "learn/svm/points.h"

#include "base/pages.h"
#include "base/threads.h"

#include <omp.h>
#include <string.h>

enum { VALUES_PER_THREAD = 32768 };

/* Which rows to make points of. */
typedef struct {
    const px_data *data;
    const uint32_t *rows;
    size_t first, count;
} origin;

static size_t row_of(const origin *from, size_t point)
{
    if (point >= from->count)
        return PX_PADDING;
    return from->rows ? from->rows[point] : from->first + point;
}

/* From |u|^2 for RBF, and otherwise from u.shift. */
static double lift_of(const px_frame *frame, double product)
{
    if (frame->kernel.shape == PX_RBF)
        return -product / 2;
    return frame->lifted ? product + frame->shift_norm / 2 : 0;
}

static void measure_row(const px_frame *frame, double *values)
{
    const double *centre = frame->centre, *divisors = frame->divisors;
    if (divisors) {
#pragma omp simd
        for (size_t k = 0; k < frame->dimension; k++)
            values[k] = (values[k] - centre[k]) / divisors[k];
    } else {
#pragma omp simd
        for (size_t k = 0; k < frame->dimension; k++)
            values[k] -= centre[k];
    }
}

/* Transposes PX_PANEL rows. Quick lifts are those of the rounded points. */
static void store_panel(px_points *points, size_t first, const double *rows, size_t stride)
{
    const px_frame *frame = points->frame;
    const size_t start = px_point_offset(points, first);
    double products[PX_PANEL] = {0};
    if (points->precision == PX_QUICK) {
        float *to = (float *)points->panels + start;
        for (size_t k = 0; k < frame->dimension; k++, to += PX_PANEL)
#pragma omp simd
            for (size_t lane = 0; lane < PX_PANEL; lane++) {
                to[lane] = (float)rows[lane * stride + k];
                products[lane] += (double)to[lane] * to[lane];
            }
    } else {
        double *to = (double *)points->panels + start;
        for (size_t k = 0; k < frame->dimension; k++, to += PX_PANEL)
            for (size_t lane = 0; lane < PX_PANEL; lane++) {
                const double u = to[lane] = rows[lane * stride + k];
                products[lane] += u * (frame->kernel.shape == PX_RBF ? u : frame->shift[k]);
            }
    }
    for (size_t lane = 0; lane < PX_PANEL; lane++)
        points->lifts[first + lane] = lift_of(frame, products[lane]);
}

static void make_panel(px_points *points, const origin *from, size_t first, double *rows,
                       size_t stride)
{
    for (size_t lane = 0; lane < PX_PANEL; lane++) {
        const size_t row = row_of(from, first + lane);
        double *values = rows + lane * stride;
        if (row == PX_PADDING) {
            memset(values, 0, stride * sizeof *values);
        } else {
            px_data_row_within(from->data, row, points->frame->dimension, values);
            measure_row(points->frame, values);
        }
    }
    store_panel(points, first, rows, stride);
}

static size_t widest_row(const px_frame *frame, const px_data *data)
{
    return px_max(frame->dimension, data->storage == PX_SPARSE ? 0 : data->columns);
}

static bool make_dense(px_points *points, const origin *from, px_error *error)
{
    const size_t stride = widest_row(points->frame, from->data);
    const size_t panels = points->count / PX_PANEL;
    const size_t parts =
        omp_in_parallel() ? 1 : px_part_count(points->count * stride, VALUES_PER_THREAD);
    PX_AUTO(px_arena) scratch = {0};
    double *rows = PX_NEW(&scratch, double, parts *PX_PANEL *stride);
    if (!px_arena_check(&scratch, error))
        return false;
#pragma omp parallel for num_threads(parts) if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = px_part_start(panels, parts, part + 1);
        for (size_t panel = px_part_start(panels, parts, part); panel < end; panel++)
            make_panel(points, from, panel * PX_PANEL, rows + part * PX_PANEL * stride, stride);
    }
    return true;
}

/* Room for one row's entries. */
typedef struct {
    uint32_t *indices;
    double *values;
} entry_buffer;

static px_entries entries_of(const px_data *data, size_t row, entry_buffer buffer)
{
    if (data->storage == PX_SPARSE)
        return px_data_entries(data, row);
    size_t count = 0;
    px_data_row(data, row, buffer.values);
    for (size_t k = 0; k < data->columns; k++)
        if (buffer.values[k] != 0) {
            buffer.indices[count] = (uint32_t)k;
            buffer.values[count++] = buffer.values[k];
        }
    return (px_entries){buffer.indices, buffer.values, count};
}

/* Merges the row with the centre. */
static px_entries measure_entries(const px_frame *frame, px_entries row, entry_buffer buffer)
{
    size_t count = 0;
    for (size_t i = 0, c = 0;;) {
        const size_t own = i < row.count ? row.indices[i] : PX_NONE;
        const size_t centred = c < frame->centred_count ? frame->centred[c] : PX_NONE;
        const size_t k = px_min(own, centred);
        if (k >= frame->dimension)
            return (px_entries){buffer.indices, buffer.values, count};
        double u = k == own ? row.values[i++] : 0;
        if (k == centred)
            u -= frame->centre[frame->centred[c++]];
        buffer.indices[count] = (uint32_t)k;
        buffer.values[count] = frame->divisors ? u / frame->divisors[k] : u;
        count += buffer.values[count] != 0;
    }
}

static bool make_sparse(px_points *points, const origin *from, px_error *error)
{
    const px_frame *frame = points->frame;
    const size_t room = widest_row(frame, from->data);
    PX_AUTO(px_arena) scratch = {0};
    const entry_buffer raw = {PX_NEW(&scratch, uint32_t, room), PX_NEW(&scratch, double, room)};
    const entry_buffer made = {PX_NEW(&scratch, uint32_t, room), PX_NEW(&scratch, double, room)};
    if (!px_arena_check(&scratch, error))
        return false;
    px_data_free(&points->sparse);
    points->sparse = (px_data){.columns = frame->dimension, .storage = PX_SPARSE};
    for (size_t point = 0; point < points->count; point++) {
        const size_t row = row_of(from, point);
        px_entries u = {made.indices, made.values, 0};
        if (row != PX_PADDING)
            u = measure_entries(frame, entries_of(from->data, row, raw), made);
        double product = 0;
        for (size_t i = 0; i < u.count; i++)
            product += u.values[i] *
                       (frame->kernel.shape == PX_RBF ? u.values[i] : frame->shift[u.indices[i]]);
        points->lifts[point] = lift_of(frame, product);
        if (!px_data_append_entries(&points->sparse, u, error))
            return false;
    }
    return true;
}

bool px_points_reserve(px_points *points, const px_frame *frame, px_precision precision,
                       size_t count, px_error *error)
{
    count = px_whole_panels(count);
    if (points->frame != frame || points->precision != precision || points->capacity < count) {
        px_points_free(points);
        points->lifts = PX_NEW(&points->arena, double, count);
        if (!frame->sparse) {
            const size_t values = count * frame->dimension, size = px_value_size(precision);
            points->panels = px_arena_take(&points->arena, values, size);
            px_prefer_huge_pages(points->panels, values * size);
        }
        if (!px_arena_check(&points->arena, error))
            return false;
        points->frame = frame;
        points->precision = precision;
        points->capacity = count;
    }
    points->count = count;
    return true;
}

bool px_points_make(px_points *points, const px_frame *frame, px_precision precision,
                    const px_data *data, const uint32_t *rows, size_t first, size_t count,
                    px_error *error)
{
    const origin from = {data, rows, first, count};
    return px_points_reserve(points, frame, precision, count, error) &&
           (frame->sparse ? make_sparse : make_dense)(points, &from, error);
}

void px_points_free(px_points *points)
{
    px_data_free(&points->sparse);
    px_arena_free(&points->arena);
    *points = (px_points){0};
}
