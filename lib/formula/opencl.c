/* The OpenCL back end: runs kernels/pessimism.cl on generated formulas. */
#include "base/random.h"
#include "compute/opencl/runtime.h"
#include "formula/generate.h"

#include <stdlib.h>

enum {
    LONGEST_TILE = 256,     /* scenarios */
    SHORTEST_SLICE = 64,    /* scenarios: fewer would not repay what is computed per candidate */
    GROUPS_PER_UNIT = 16,   /* that keep a device busy */
    LARGEST_BATCH = 1 << 23 /* numbers, in or out */
};

/* A desktop's GPU driver ends a kernel that runs for seconds. */
static const double LONGEST_LAUNCH = 2; /* core seconds */

typedef struct {
    const px_plan *plan;
    px_opencl *opencl;
    size_t lanes;
    px_text sources[2]; /* for any outcomes; and for finite ones */
    px_buffer table, candidates, partial, results;
} machine;

/* Few candidates cannot fill a device, so the scenarios are sliced too. Returns a slice's length.
 */
static size_t slice_length(const machine *m, size_t work_items)
{
    const size_t scenarios = m->plan->table.rows;
    if (m->plan->task.reduction == PX_OUTCOMES)
        return 1;
    const size_t groups = px_divide_up(work_items, m->opencl->group_size);
    const size_t slices = px_divide_up(m->opencl->units * GROUPS_PER_UNIT, groups);
    return px_max(SHORTEST_SLICE, px_divide_up(scenarios, slices));
}

static bool run_batch(machine *m, const char *source, const px_matrix *candidates, double *results,
                      px_error *error)
{
    enum { MOST_SLICES = 65535 }; /* in one launch, on a GPU */
    px_opencl *opencl = m->opencl;
    const size_t count = candidates->rows, work_items = px_divide_up(count, m->lanes);
    const size_t length = slice_length(m, work_items);
    const size_t slices = px_divide_up(m->plan->table.rows, length);
    const size_t row_size = px_plan_result_width(m->plan) * sizeof(double);
    if (!px_buffer_fill(opencl, &m->candidates, candidates->values,
                        count * candidates->columns * sizeof(double), error) ||
        !px_buffer_fill(opencl, &m->partial, NULL, count * slices * row_size, error))
        return false;

    for (size_t first = 0; first < slices; first += MOST_SLICES) {
        const px_launch search = {
            .source = source,
            .name = "find_extremes",
            .numbers = (cl_uint[]){count, m->plan->table.rows, length, first, slices},
            .number_count = 5,
            .buffers = (const px_buffer *[]){&m->candidates, &m->table, &m->partial},
            .buffer_count = 3,
            .items = {work_items, px_min(MOST_SLICES, slices - first)}};
        if (!px_opencl_launch(opencl, &search, error))
            return false;
    }
    if (slices == 1 || m->plan->task.reduction == PX_OUTCOMES)
        return px_buffer_read(opencl, &m->partial, results, count * slices * row_size, error);

    const px_launch merge = {.source = source,
                             .name = "merge_slices",
                             .numbers = (cl_uint[]){count, slices},
                             .number_count = 2,
                             .buffers = (const px_buffer *[]){&m->partial, &m->results},
                             .buffer_count = 2,
                             .items = {count, 1}};
    return px_buffer_fill(opencl, &m->results, NULL, count * row_size, error) &&
           px_opencl_launch(opencl, &merge, error) &&
           px_buffer_read(opencl, &m->results, results, count * row_size, error);
}

static bool run(void *state, const px_matrix *candidates, bool finite, double *results,
                px_error *error)
{
    machine *m = state;
    const size_t results_each = px_plan_results_per_candidate(m->plan);
    const size_t by_time = (size_t)(LONGEST_LAUNCH / m->plan->candidate_seconds);
    const size_t by_size = LARGEST_BATCH / px_max(results_each, candidates->columns);
    const size_t batch = px_max(1, px_min(px_max(by_time, m->opencl->group_size), by_size));
    for (size_t first = 0; first < candidates->rows; first += batch) {
        const px_matrix some =
            px_matrix_view(candidates, first, px_min(batch, candidates->rows - first));
        if (!run_batch(m, m->sources[finite].bytes, &some, results + first * results_each, error))
            return false;
    }
    return true;
}

static void destroy(void *state)
{
    machine *m = state;
    if (!m)
        return;
    px_text_free(&m->sources[false]);
    px_text_free(&m->sources[true]);
    px_buffer_free(&m->table);
    px_buffer_free(&m->candidates);
    px_buffer_free(&m->partial);
    px_buffer_free(&m->results);
    free(m);
}

/* Two of a CPU's vectors hide its latencies, and leave it registers for a long formula. */
static size_t lanes_for(const px_opencl *opencl)
{
    if (opencl->layout == PX_LAYOUT_TILED)
        return 1;
    return opencl->vector_width >= 8 ? 16 : opencl->vector_width >= 4 ? 8 : 4;
}

/* A quarter of the local memory, so that several groups fit on a unit. */
static size_t tile_length(const px_opencl *opencl, const px_plan *plan)
{
    if (opencl->layout != PX_LAYOUT_TILED || plan->tabled_count == 0)
        return 0;
    return px_min(LONGEST_TILE, opencl->local_memory / 4 / sizeof(double) / plan->tabled_count);
}

static void add_program(const px_plan *plan, size_t lanes, size_t tile, px_text *source)
{
    px_generate_opencl(plan, lanes, tile, source);
    px_text_put(source, px_kernel_formula);
    px_text_put(source, px_kernel_pessimism);
}

uint64_t px_formula_fingerprint(const px_plan *plan)
{
    PX_AUTO(px_text) source = {0};
    add_program(plan, 1, 0, &source);
    return px_mix_bytes(0, px_text_span(&source));
}

static bool write_source(machine *m, bool finite, px_error *error)
{
    px_text *source = &m->sources[finite];
    px_text_format(source, "#define FINITE %d\n", finite);
    add_program(m->plan, m->lanes, tile_length(m->opencl, m->plan), source);
    px_text_add(source, (px_span){"", 1});
    return px_text_check(source, error);
}

static void *create(px_plan *plan, px_compute *compute, px_error *error)
{
    machine *m = px_allocate(sizeof *m, error);
    if (!m)
        return NULL;
    m->plan = plan;
    m->opencl = compute->opencl;
    m->lanes = lanes_for(m->opencl);
    if (write_source(m, false, error) && write_source(m, true, error) &&
        px_buffer_fill(m->opencl, &m->table, plan->table.values,
                       plan->table.rows * plan->table.columns * sizeof(double), error))
        return m;
    destroy(m);
    return NULL;
}

const px_formula_backend px_formula_opencl = {create, run, destroy};
