/* The native back end: shares blocks of candidates among threads, which interpret the program. */
#include "base/threads.h"
#include "formula/program.h"

#include <omp.h>
#include <stdlib.h>

enum { MICROSECONDS_PER_THREAD = 100, BLOCKS_PER_THREAD = 4 };

typedef struct {
    const px_plan *plan;
    px_program program;
    px_interpreter *interpret;
    bool finite; /* for the candidates at hand */
    double *memories[PX_MOST_THREADS];
    px_arena arena;
} machine;

static px_interpreter *interpreter_for(px_simd simd)
{
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return px_interpret_avx512;
    case PX_SIMD_AVX2: return px_interpret_avx2;
#endif
    default: return px_interpret_baseline;
    }
}

static bool provide_memories(machine *m, size_t threads, px_error *error)
{
    for (size_t thread = 0; thread < threads; thread++) {
        if (m->memories[thread])
            continue;
        double *memory = PX_NEW(&m->arena, double, m->program.memory_size);
        if (!px_arena_check(&m->arena, error))
            return false;
        for (size_t i = 0; i < m->program.constant_count * PX_LANES; i++)
            memory[i] = m->program.constants[i / PX_LANES];
        m->memories[thread] = memory;
    }
    return true;
}

/* A frame whose lanes are the rows of a matrix. */
static px_stack_frame frame_of(double *memory, const px_matrix *items, double *outputs,
                               size_t width)
{
    return (px_stack_frame){.memory = memory,
                            .rows = px_divide_up(items->rows, PX_LANES),
                            .inputs = items->values,
                            .input_width = items->columns,
                            .outputs = outputs,
                            .output_width = width,
                            .items = items->rows};
}

static void fill_table(const machine *m, px_matrix *table)
{
    for (size_t first = 0; first < table->rows && table->columns > 0; first += PX_REGISTER) {
        const px_matrix scenarios = px_matrix_view(m->plan->task.scenarios, first,
                                                   px_min(PX_REGISTER, table->rows - first));
        const px_stack_frame frame =
            frame_of(m->memories[0], &scenarios, px_row(table, first), table->columns);
        m->interpret(&m->program.tabulate, &frame);
    }
}

static void run_block(const machine *m, double *memory, const px_matrix *candidates,
                      double *results)
{
    const px_matrix *table = &m->plan->table;
    const px_stack_frame block =
        frame_of(memory, candidates, results, px_plan_result_width(m->plan));
    m->interpret(&m->program.prepare, &block);

    px_stack_frame frame = block;
    frame.input_width = table->columns;
    frame.finite = m->finite;
    frame.scenarios = table->rows;
    for (; frame.first_scenario < table->rows; frame.first_scenario += PX_ROWS) {
        frame.rows = px_min(PX_ROWS, table->rows - frame.first_scenario);
        frame.inputs = px_row(table, frame.first_scenario);
        m->interpret(&m->program.spread, &frame);
        for (frame.tile = 0; frame.tile < block.rows; frame.tile++)
            m->interpret(&m->program.inner_loop, &frame);
    }
    m->interpret(&m->program.collect, &block);
}

static bool run(void *state, const px_matrix *candidates, bool finite, double *results,
                px_error *error)
{
    machine *m = state;
    m->finite = finite;
    const double microseconds = 1e6 * m->plan->candidate_seconds * (double)candidates->rows;
    const bool shared = px_part_count((size_t)microseconds, MICROSECONDS_PER_THREAD) > 1;
    const size_t threads = shared ? px_thread_count() : 1;
    if (!provide_memories(m, threads, error))
        return false;

    const size_t tiles = px_divide_up(candidates->rows, PX_LANES);
    const size_t block =
        PX_LANES * px_min(PX_ROWS, px_divide_up(tiles, shared ? threads * BLOCKS_PER_THREAD : 1));
    const size_t results_each = px_plan_results_per_candidate(m->plan);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t first = 0; first < candidates->rows; first += block) {
        const px_matrix some =
            px_matrix_view(candidates, first, px_min(block, candidates->rows - first));
        run_block(m, m->memories[omp_get_thread_num()], &some, results + first * results_each);
    }
    return true;
}

static void destroy(void *state)
{
    machine *m = state;
    if (!m)
        return;
    px_program_free(&m->program);
    px_arena_free(&m->arena);
    free(m);
}

static void *create(px_plan *plan, px_compute *compute, px_error *error)
{
    machine *m = px_allocate(sizeof *m, error);
    if (!m)
        return NULL;
    m->plan = plan;
    m->interpret = interpreter_for(compute->simd);
    if (!px_program_compile(&m->program, plan, error) || !provide_memories(m, 1, error)) {
        destroy(m);
        return NULL;
    }
    fill_table(m, &plan->table);
    return m;
}

const px_formula_backend px_formula_cpu = {create, run, destroy};
