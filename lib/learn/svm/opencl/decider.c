/* For a stretch of the points at a time: all support vectors' rows, and then each machine's sum. */
#include "learn/svm/opencl/decider.h"

#include "learn/svm/opencl/rows.h"

#include <stdlib.h>

/* Bytes for a stretch: a CPU wants them in its cache, and a GPU wants much to do at once. */
enum { WIDE_STRETCH = 8 << 20, TILED_STRETCH = 128 << 20, MOST_GROUPS = 1024 };

struct px_decider {
    const px_svm *svm;
    px_svm_program program;
    px_routine compute, decide;
    px_device_points vectors, points;
    px_orders orders;
    px_device_lists machines;
    px_buffer rows, sums;
};

/* Each vector's row has the slot of its own number. */
static bool fill_orders(px_decider *decider, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    px_opencl *opencl = decider->program.opencl;
    const cl_uint count = decider->svm->vectors.rows;
    px_order *pairs = PX_NEW(&scratch, px_order, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (cl_uint i = 0; i < count; i++)
        pairs[i] = (px_order){i, i};
    px_orders *orders = &decider->orders;
    *orders =
        (px_orders){.most = count, .points = &decider->vectors, .packed = &decider->vectors.panels};
    return px_buffer_fill(opencl, &orders->count, &count, sizeof count, error) &&
           px_buffer_fill(opencl, &orders->pairs, pairs, count * sizeof *pairs, error);
}

static bool fill_machines(px_decider *decider, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const px_svm *svm = decider->svm;
    size_t terms = 0;
    for (size_t m = 0; m < svm->machine_count; m++)
        terms += svm->machines[m].count;
    if (terms > CL_UINT_MAX)
        return px_fail(error, "the model is too large for OpenCL; try --device cpu");
    cl_uint *starts = PX_NEW(&scratch, cl_uint, svm->machine_count + 1);
    cl_uint *vectors = PX_NEW(&scratch, cl_uint, terms);
    double *coefficients = PX_NEW(&scratch, double, terms);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t m = 0; m < svm->machine_count; m++) {
        const px_machine *machine = &svm->machines[m];
        for (size_t i = 0; i < machine->count; i++) {
            vectors[starts[m] + i] = machine->vectors[i];
            coefficients[starts[m] + i] = machine->coefficients[i];
        }
        starts[m + 1] = starts[m] + machine->count;
    }
    px_opencl *opencl = decider->program.opencl;
    px_device_lists *lists = &decider->machines;
    return px_buffer_fill(opencl, &lists->starts, starts, (svm->machine_count + 1) * sizeof *starts,
                          error) &&
           px_buffer_fill(opencl, &lists->indices, vectors, terms * sizeof *vectors, error) &&
           px_buffer_fill(opencl, &lists->values, coefficients, terms * sizeof(double), error);
}

px_decider *px_decider_new(px_opencl *opencl, const px_svm *svm, const px_points *vectors,
                           px_error *error)
{
    px_decider *decider = px_allocate(sizeof *decider, error);
    if (!decider)
        return NULL;
    decider->svm = svm;
    const px_svm_program *program = &decider->program;
    if (px_svm_program_write(&decider->program, opencl, vectors, error) &&
        px_rows_routine(program, &decider->compute, error) &&
        px_svm_routine(program, &decider->decide, "decide", 2, program->group, error) &&
        px_device_points_fill(opencl, &decider->vectors, vectors, error) &&
        fill_orders(decider, error) && fill_machines(decider, error))
        return decider;
    px_decider_free(decider);
    return NULL;
}

static size_t stretch_length(const px_decider *decider)
{
    const px_points *vectors = decider->vectors.host;
    const px_svm_program *program = &decider->program;
    const size_t point_bytes = vectors->count * px_value_size(vectors->precision) +
                               decider->svm->machine_count * sizeof(double);
    const size_t bytes =
        px_min(program->tiled ? TILED_STRETCH : WIDE_STRETCH, program->opencl->largest_buffer);
    const size_t prompt = (size_t)(PX_LONGEST_PRODUCT / px_value_cost(vectors)) / vectors->count;
    const size_t panels = px_min(bytes / point_bytes, prompt) / PX_PANEL;
    /* In the wide layout, a unit with no panel would be idle. */
    return PX_PANEL * px_max(panels, program->tiled ? 1 : program->opencl->units);
}

static bool sum_stretch(px_decider *decider, px_side stretch, double *sums, px_error *error)
{
    const px_svm_program *program = &decider->program;
    px_opencl *opencl = program->opencl;
    const px_points *points = decider->points.host;
    const px_device_lists *lists = &decider->machines;
    const size_t machines = decider->svm->machine_count, bytes = stretch.count * sizeof(double);
    const px_launch decide = {
        PX_NUMBERS(stretch.count, machines),
        PX_BUFFERS(&lists->starts, &lists->indices, &lists->values, &decider->rows, &decider->sums),
        .items = {stretch.count / program->width,
                  program->tiled ? px_min(machines, MOST_GROUPS) : 1}};
    const size_t origin[3] = {0}, region[] = {bytes, machines, 1};
    return px_buffer_fill(opencl, &decider->rows, NULL,
                          decider->orders.most * stretch.count * px_value_size(points->precision),
                          error) &&
           px_buffer_fill(opencl, &decider->sums, NULL, machines * bytes, error) &&
           px_rows_start(opencl, &decider->compute, &decider->orders, &decider->points,
                         (px_side[2]){stretch}, &decider->rows, error) &&
           px_routine_start(opencl, &decider->decide, &decide, error) &&
           px_opencl_check(clEnqueueReadBufferRect(opencl->queue, decider->sums.memory, CL_TRUE,
                                                   origin, origin, region, bytes, 0,
                                                   points->count * sizeof(double), 0,
                                                   sums + stretch.first, 0, NULL, NULL),
                           "fetch its results", error);
}

bool px_decider_sum(px_decider *decider, const px_points *points, double *sums, px_error *error)
{
    if (decider->orders.most == 0) {
        memset(sums, 0, decider->svm->machine_count * points->count * sizeof *sums);
        return true;
    }
    if (!px_device_points_fill(decider->program.opencl, &decider->points, points, error))
        return false;
    const size_t length = stretch_length(decider);
    for (size_t first = 0; first < points->count; first += length)
        if (!sum_stretch(decider, (px_side){first, px_min(length, points->count - first)}, sums,
                         error))
            return false;
    return true;
}

void px_decider_free(px_decider *decider)
{
    if (!decider)
        return;
    px_routine_free(&decider->compute);
    px_routine_free(&decider->decide);
    px_device_points_free(&decider->vectors);
    px_device_points_free(&decider->points);
    px_device_lists_free(&decider->machines);
    px_buffer_free(&decider->orders.count);
    px_buffer_free(&decider->orders.pairs);
    px_buffer_free(&decider->rows);
    px_buffer_free(&decider->sums);
    px_svm_program_free(&decider->program);
    free(decider);
}
