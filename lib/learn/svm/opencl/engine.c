/*
 * SMO on an OpenCL device. In a round the device chooses a working set, fetches its kernel rows,
 * solves the dual on that set, and updates the whole gradient. The host only enqueues rounds, and
 * after every few asks whether they have finished.
 */
#include "learn/svm/engine.h"

#include "base/threads.h"
#include "learn/svm/opencl/cache.h"

#include <stdlib.h>

enum {
    MOST_GPU_WORKERS = 8,
    WIDE_NEWCOMERS = 64, /* to a working set; a GPU needs more rows at once to be busy */
    TILED_NEWCOMERS = 128,
    WHOLE_SET = 128,      /* so few variables are all seated, and solved in one round */
    LONE_SET = 16,        /* and so few are not worth a group's barriers */
    MOST_STEPS = 1 << 15, /* in a launch */
    ROUNDS_AT_ONCE = 4
};

typedef struct {
    px_opencl queue;
    px_device_cache cache;
    px_routine choose, solve, solve_alone;
    px_buffer state, roster, block, gradient, beta, lower, upper, moves;
} worker;

typedef struct {
    px_engine engine;
    px_svm_program program;
    px_device_points points;
    worker *workers;
    px_arena arena;
} device_engine;

static bool multiply(px_engine *engine, size_t number, const px_dual *dual, px_combination vector,
                     double *sum, px_error *error)
{
    worker *w = &((device_engine *)engine)->workers[number];
    size_t next = 0;
    while (next < vector.count && vector.factors[next] == 0)
        next++;
    if (next == vector.count)
        return true;
    if (!px_device_cache_serve(&w->cache, dual, error))
        return false;
    const size_t bytes = w->cache.size * sizeof(double);
    if (!px_buffer_fill(&w->queue, &w->gradient, sum, bytes, error))
        return false;
    while (next < vector.count) {
        px_roster roster = {0};
        for (; next < vector.count && roster.count < PX_DEVICE_SEATS; next++)
            if (vector.factors[next] != 0) {
                roster.weights[roster.count] = vector.factors[next];
                roster.variables[roster.count++] = px_combined_variable(vector, next);
            }
        if (!px_buffer_fill(&w->queue, &w->roster, &roster, sizeof roster, error) ||
            !px_device_cache_add(&w->cache, &w->roster, roster.count, false, &w->gradient, error))
            return false;
    }
    return px_buffer_read(&w->queue, &w->gradient, sum, bytes, error);
}

static size_t count_movable(const px_dual *dual)
{
    size_t count = 0;
    for (size_t i = 0; i < px_dual_size(dual); i++)
        count += dual->lower[i] < dual->upper[i];
    return count;
}

/* The first working set is the free variables, or the whole. */
static bool upload(worker *w, const px_dual *dual, const px_descent *state, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const size_t size = px_dual_size(dual), bytes = size * sizeof(double);
    cl_uchar *moves = PX_NEW(&scratch, cl_uchar, size);
    if (!px_arena_check(&scratch, error))
        return false;
    px_roster set = {0};
    for (size_t i = 0; i < size; i++) {
        const bool rises = dual->beta[i] < dual->upper[i];
        const bool falls = dual->beta[i] > dual->lower[i];
        moves[i] = (rises ? PX_CAN_RISE : 0) | (falls ? PX_CAN_FALL : 0);
        if ((state->whole ? rises || falls : rises && falls) && set.count < PX_DEVICE_SEATS)
            set.variables[set.count++] = i;
    }
    return px_buffer_fill(&w->queue, &w->state, state, sizeof *state, error) &&
           px_buffer_fill(&w->queue, &w->roster, &set, sizeof set, error) &&
           px_buffer_fill(&w->queue, &w->moves, moves, size, error) &&
           px_buffer_fill(&w->queue, &w->gradient, dual->gradient, bytes, error) &&
           px_buffer_fill(&w->queue, &w->beta, dual->beta, bytes, error) &&
           px_buffer_fill(&w->queue, &w->lower, dual->lower, bytes, error) &&
           px_buffer_fill(&w->queue, &w->upper, dual->upper, bytes, error);
}

static bool start_round(worker *w, const px_dual *dual, size_t movable, px_error *error)
{
    const bool tiled = w->queue.layout == PX_LAYOUT_TILED;
    const size_t size = px_dual_size(dual), seats = px_min(movable, PX_DEVICE_SEATS);
    const size_t split = px_dual_split(dual);
    const px_launch choose = {PX_NUMBERS(size, split, tiled ? TILED_NEWCOMERS : WIDE_NEWCOMERS),
                              PX_BUFFERS(&w->state, &w->roster, &w->gradient, &w->moves),
                              .items = {1, 1}};
    const px_launch solve = {PX_NUMBERS(size, split, MOST_STEPS),
                             PX_BUFFERS(&w->state, &w->roster, &w->block, &w->gradient, &w->lower,
                                        &w->upper, &w->beta, &w->moves),
                             .items = {1, 1}};
    return px_routine_start(&w->queue, &w->choose, &choose, error) &&
           px_device_cache_gather(&w->cache, &w->roster, seats, &w->block, error) &&
           px_routine_start(&w->queue, movable <= LONE_SET ? &w->solve_alone : &w->solve, &solve,
                            error) &&
           px_device_cache_add(&w->cache, &w->roster, seats, true, &w->gradient, error);
}

static bool descend(px_engine *engine, size_t number, px_dual *dual, double tolerance,
                    uint64_t until, px_error *error)
{
    worker *w = &((device_engine *)engine)->workers[number];
    const size_t movable = count_movable(dual), bytes = px_dual_size(dual) * sizeof(double);
    if (dual->steps >= until || !(px_dual_gap(dual) > tolerance))
        return true;
    px_descent state = {
        .tolerance = tolerance, .steps_left = until - dual->steps, .whole = movable <= WHOLE_SET};
    if (!px_device_cache_serve(&w->cache, dual, error) || !upload(w, dual, &state, error))
        return false;
    while (!state.finished) {
        for (size_t round = 0; round < (state.whole ? 2 : ROUNDS_AT_ONCE); round++)
            if (!start_round(w, dual, movable, error))
                return false;
        if (!px_buffer_read(&w->queue, &w->state, &state, sizeof state, error))
            return false;
    }
    dual->steps = until - state.steps_left;
    return px_buffer_read(&w->queue, &w->beta, dual->beta, bytes, error) &&
           px_buffer_read(&w->queue, &w->gradient, dual->gradient, bytes, error);
}

static void close_worker(worker *w)
{
    px_branch_close(&w->queue);
    px_device_cache_free(&w->cache);
    px_routine_free(&w->choose);
    px_routine_free(&w->solve);
    px_routine_free(&w->solve_alone);
    px_buffer *const buffers[] = {&w->state, &w->roster, &w->block, &w->gradient, &w->beta,
                                  &w->lower, &w->upper,  &w->moves, NULL};
    for (px_buffer *const *buffer = buffers; *buffer; buffer++)
        px_buffer_free(*buffer);
}

static void free_engine(px_engine *engine)
{
    device_engine *self = (device_engine *)engine;
    for (size_t i = 0; self->workers && i < engine->workers; i++)
        close_worker(&self->workers[i]);
    px_device_points_free(&self->points);
    px_svm_program_free(&self->program);
    px_arena_free(&self->arena);
    free(self);
}

static bool open_worker(device_engine *self, worker *w, const px_cluster *cluster,
                        size_t cache_bytes, px_error *error)
{
    const px_svm_program *program = &self->program;
    const size_t value = px_value_size(self->points.host->precision);
    return px_branch_open(&w->queue, program->opencl, error) &&
           px_device_cache_open(&w->cache, &w->queue, program, &self->points, cluster, cache_bytes,
                                error) &&
           px_svm_routine(program, &w->choose, "choose", 3, program->team, error) &&
           px_svm_routine(program, &w->solve, "solve", 3, program->team, error) &&
           px_svm_routine(program, &w->solve_alone, "solve", 3, 1, error) &&
           px_buffer_fill(&w->queue, &w->block, NULL, value * PX_DEVICE_SEATS * PX_DEVICE_SEATS,
                          error);
}

/* Much of a round keeps only one of the device's units busy, so several duals run side by side. */
static size_t count_workers(const px_workload *workload, const px_opencl *opencl)
{
    const size_t most = opencl->is_cpu ? opencl->units : MOST_GPU_WORKERS;
    return px_max(1, px_min(px_min(workload->dual_count, px_thread_count()), most));
}

static bool set_up(device_engine *self, const px_workload *workload, px_opencl *opencl,
                   px_error *error)
{
    const size_t workers = self->engine.workers;
    const size_t cache_bytes = px_min(workload->cache_bytes, opencl->largest_buffer) / workers;
    self->workers = PX_NEW(&self->arena, worker, workers);
    if (!px_arena_check(&self->arena, error) ||
        !px_svm_program_write(&self->program, opencl, workload->points, error) ||
        !px_device_points_fill(opencl, &self->points, workload->points, error))
        return false;
    for (size_t i = 0; i < workers; i++)
        if (!open_worker(self, &self->workers[i], workload->cluster, cache_bytes, error))
            return false;
    return true;
}

px_engine *px_opencl_engine(const px_workload *workload, px_opencl *opencl, px_error *error)
{
    device_engine *self = px_allocate(sizeof *self, error);
    if (!self)
        return NULL;
    self->engine = (px_engine){.workers = count_workers(workload, opencl),
                               .multiply = multiply,
                               .descend = descend,
                               .free = free_engine};
    if (set_up(self, workload, opencl, error))
        return &self->engine;
    free_engine(&self->engine);
    return NULL;
}
