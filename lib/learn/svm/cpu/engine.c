/*
 * The native back end. SMO runs in rounds on a small working set, whose kernel matrix it holds.
 * Only then do the variables that have moved need their whole rows, to update the gradient.
 */
#include "learn/svm/engine.h"

#include "base/threads.h"
#include "learn/svm/cpu/product.h"
#include "learn/svm/cpu/working_set.h"

#include <stdlib.h>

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

static bool multiply(px_engine *engine, size_t worker, const px_dual *dual, px_combination vector,
                     double *sum, px_error *error)
{
    (void)error;
    px_product_add(&((cpu_engine *)engine)->benches[worker].product, dual, vector, sum);
    return true;
}

static bool descend(px_engine *engine, size_t worker, px_dual *dual, double tolerance,
                    uint64_t until, px_error *error)
{
    (void)error;
    workbench *bench = &((cpu_engine *)engine)->benches[worker];
    px_working_set *set = &bench->set;
    px_working_set_clear(set);
    while (dual->steps < until) {
        px_contest contest;
        px_contest_open(&contest, dual);
        px_contest_enter(&contest, set->probes.loops, dual, 0, px_dual_size(dual));
        if (!px_working_set_renew(set, dual, &contest, tolerance))
            break;
        dual->steps += px_working_set_optimise(set, dual, tolerance, until - dual->steps);
        const px_combination moves = px_working_set_commit(set, dual);
        if (moves.count == 0)
            break;
        px_product_add(&bench->product, dual, moves, dual->gradient);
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
        if (!px_product_start(&bench->product, workload, &cpu->store, each, simd, error) ||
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
