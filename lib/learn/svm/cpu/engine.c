/*
 * The native back end. SMO runs in rounds on a small working set, whose kernel matrix it holds.
 * Only then do the variables that have moved need their whole rows, to update the gradient.
 */
#include "learn/svm/engine.h"

#include "base/threads.h"
#include "learn/svm/cpu/product.h"
#include "learn/svm/cpu/working_set.h"

#include <math.h>
#include <stdlib.h>

/* A round ends when this share of the gap is left, or just within the tolerance. */
static const double GAP_LEFT = 0.2, WITHIN = 0.9;
enum { STEPS_PER_SEAT = 20 };

typedef struct {
    px_product product;
    px_working_set set;
} workbench;

typedef struct {
    px_engine engine;
    px_row_store store;
    workbench *benches;
    px_arena arena;
} cpu_engine;

static workbench *bench_for(px_engine *engine, size_t worker, const px_dual *dual)
{
    workbench *bench = &((cpu_engine *)engine)->benches[worker];
    px_product_turn_to(&bench->product, dual);
    return bench;
}

static bool multiply(px_engine *engine, size_t worker, const px_dual *dual, const double *vector,
                     double *sum, px_error *error)
{
    (void)error;
    px_product *product = &bench_for(engine, worker, dual)->product;
    for (size_t i = 0; i < px_dual_size(dual); i++)
        if (vector[i] != 0)
            px_product_include(product, dual, i, vector[i]);
    if (product->term_count > 0)
        px_product_add_to(product, sum);
    return true;
}

/* Takes over what the round has changed, and says whether there was anything. */
static bool commit(workbench *bench, px_dual *dual)
{
    const px_working_set *set = &bench->set;
    for (size_t seat = 0; seat < set->problem.extent; seat++) {
        const uint32_t member = set->members[seat];
        const double beta = set->problem.beta[seat];
        if (member == PX_EMPTY_SEAT || beta == dual->beta[member])
            continue;
        px_product_include(&bench->product, dual, member, beta - dual->beta[member]);
        dual->beta[member] = beta;
    }
    if (bench->product.term_count == 0)
        return false;
    px_product_add_to(&bench->product, dual->gradient);
    return true;
}

static bool descend(px_engine *engine, size_t worker, px_dual *dual, double tolerance,
                    uint64_t until, px_error *error)
{
    (void)error;
    workbench *bench = bench_for(engine, worker, dual);
    px_subproblem *problem = &bench->set.problem;
    px_working_set_clear(&bench->set);
    while (dual->steps < until && px_working_set_renew(&bench->set, dual, tolerance)) {
        const double share = fmax(GAP_LEFT, WITHIN * tolerance / problem->gap);
        const size_t most = px_min(STEPS_PER_SEAT * problem->extent, until - dual->steps);
        dual->steps += bench->set.probes.loops->optimise(problem, share, most);
        if (!commit(bench, dual))
            break;
    }
    return true;
}

static void release(px_engine *engine)
{
    cpu_engine *cpu = (cpu_engine *)engine;
    for (size_t i = 0; cpu->benches && i < engine->workers; i++) {
        px_product_free(&cpu->benches[i].product);
        px_working_set_free(&cpu->benches[i].set);
    }
    px_pages_free(&cpu->store.pages);
    px_arena_free(&cpu->arena);
    free(cpu);
}

/* With several pairs of classes, half of the cache is shared. */
static bool equip(cpu_engine *cpu, const px_workload *workload, px_simd simd, px_error *error)
{
    const px_points *points = workload->points;
    const size_t size = workload->largest_dual, workers = cpu->engine.workers;
    size_t shared = 0;
    if (workload->dual_count > 1) {
        const size_t row_bytes = size * px_value_size(points->precision);
        shared = px_min(workload->cache_bytes / 2 / row_bytes, points->count) * row_bytes;
        cpu->store.rows = PX_NEW(&cpu->arena, void *_Atomic, points->count);
    }
    cpu->benches = PX_NEW(&cpu->arena, workbench, workers);
    if (!px_arena_check(&cpu->arena, error) || !px_pages_take(&cpu->store.pages, shared, error))
        return false;
    const size_t each = (workload->cache_bytes - shared) / workers;
    for (workbench *bench = cpu->benches; bench < cpu->benches + workers; bench++)
        if (!px_product_start(&bench->product, points, &cpu->store, size, each, simd, error) ||
            !px_working_set_start(&bench->set, points, size, simd, error))
            return false;
    return true;
}

px_engine *px_cpu_engine(const px_workload *workload, px_simd simd, px_error *error)
{
    cpu_engine *cpu = px_allocate(sizeof *cpu, error);
    if (!cpu)
        return NULL;
    cpu->engine =
        (px_engine){px_min(px_thread_count(), workload->dual_count), multiply, descend, release};
    if (equip(cpu, workload, simd, error))
        return &cpu->engine;
    release(&cpu->engine);
    return NULL;
}
