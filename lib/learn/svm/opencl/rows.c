#include "learn/svm/opencl/rows.h"

enum { MOST_GROUPS = 1024 }; /* along a launch's second dimension, which the kernels loop over */

static bool fill_lists(px_opencl *opencl, px_device_lists *lists, const px_data *data,
                       px_error *error)
{
    const size_t entries = data->starts[data->rows];
    return px_buffer_fill(opencl, &lists->starts, data->starts, (data->rows + 1) * sizeof(size_t),
                          error) &&
           px_buffer_fill(opencl, &lists->indices, data->indices, entries * sizeof(uint32_t),
                          error) &&
           px_buffer_fill(opencl, &lists->values, data->values, entries * sizeof(double), error);
}

static bool fill_transposed(px_opencl *opencl, px_device_lists *lists, const px_data *data,
                            size_t dimension, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const size_t entries = data->starts[data->rows];
    size_t *starts = PX_NEW(&scratch, size_t, dimension + 1);
    uint32_t *points = PX_NEW(&scratch, uint32_t, entries);
    double *values = PX_NEW(&scratch, double, entries);
    if (!px_arena_check(&scratch, error))
        return false;

    /* Each list is filled from its end, which leaves the ends as the starts. */
    for (size_t i = data->starts[0]; i < entries; i++)
        starts[data->indices[i]]++;
    for (size_t feature = 0; feature < dimension; feature++)
        starts[feature + 1] += starts[feature];
    for (size_t point = data->rows; point-- > 0;)
        for (size_t i = data->starts[point]; i < data->starts[point + 1]; i++) {
            const size_t place = --starts[data->indices[i]];
            points[place] = point;
            values[place] = ((const double *)data->values)[i];
        }
    const px_data transposed = {
        .rows = dimension, .values = values, .indices = points, .starts = starts};
    return fill_lists(opencl, lists, &transposed, error);
}

bool px_device_points_fill(px_opencl *opencl, px_device_points *device, const px_points *points,
                           px_error *error)
{
    const px_frame *frame = points->frame;
    const px_svm_kernel *kernel = &frame->kernel;
    const px_device_function function = {kernel->gamma, kernel->coef0, kernel->shape,
                                         kernel->degree};
    device->host = points;
    if (points->count == 0)
        return true;
    if (!px_buffer_fill(opencl, &device->function, &function, sizeof function, error) ||
        !px_buffer_fill(opencl, &device->lifts, points->lifts, points->count * sizeof(double),
                        error))
        return false;
    if (frame->sparse)
        return fill_lists(opencl, &device->by_point, &points->sparse, error) &&
               fill_transposed(opencl, &device->by_feature, &points->sparse, frame->dimension,
                               error);
    return px_buffer_fill(opencl, &device->panels, points->panels,
                          points->count * frame->dimension * px_value_size(points->precision),
                          error);
}

void px_device_lists_free(px_device_lists *lists)
{
    px_buffer_free(&lists->starts);
    px_buffer_free(&lists->indices);
    px_buffer_free(&lists->values);
}

void px_device_points_free(px_device_points *device)
{
    px_buffer_free(&device->function);
    px_buffer_free(&device->lifts);
    px_buffer_free(&device->panels);
    px_device_lists_free(&device->by_point);
    px_device_lists_free(&device->by_feature);
}

double px_value_cost(const px_points *points)
{
    static const double FUNCTION = 20, SPARSE_ENTRY = 8;
    if (!points->frame->sparse || points->count == 0)
        return FUNCTION + (double)points->frame->dimension;
    const size_t entries = points->sparse.starts[points->sparse.rows];
    return FUNCTION + SPARSE_ENTRY * (double)entries / (double)points->count;
}

bool px_rows_routine(const px_svm_program *program, px_routine *routine, px_error *error)
{
    return px_svm_routine(program, routine, "compute_rows", 5, program->group, error);
}

#define LISTS(lists) &(lists).starts, &(lists).indices, &(lists).values

bool px_rows_start(px_opencl *opencl, const px_routine *routine, const px_orders *orders,
                   const px_device_points *points, const px_side sides[2], const px_buffer *rows,
                   px_error *error)
{
    const px_frame *frame = points->host->frame;
    const px_device_points *probes = orders->points;
    const bool tiled = opencl->layout == PX_LAYOUT_TILED;
    const size_t columns = sides[0].count + sides[1].count;
    const size_t spans =
        px_divide_up(sides[0].count, PX_SPAN) + px_divide_up(sides[1].count, PX_SPAN);
    const px_launch dense = {
        PX_NUMBERS(columns, sides[0].count, sides[0].first, sides[1].first, frame->dimension),
        PX_BUFFERS(&points->function, &orders->count, &orders->pairs, rows, &probes->lifts,
                   orders->packed, &points->lifts, &points->panels),
        .items = {tiled ? columns : columns / PX_PANEL,
                  tiled ? px_min(px_divide_up(orders->most, PX_PANEL), MOST_GROUPS) : 1}};
    const px_launch sparse = {.numbers = dense.numbers,
                              .number_count = dense.number_count,
                              PX_BUFFERS(&points->function, &orders->count, &orders->pairs, rows,
                                         &probes->lifts, LISTS(probes->by_point), &points->lifts,
                                         LISTS(points->by_point), LISTS(points->by_feature)),
                              .items = {spans * routine->group_size,
                                        px_min(orders->most, tiled ? MOST_GROUPS : opencl->units)}};
    return px_routine_start(opencl, routine, frame->sparse ? &sparse : &dense, error);
}
