#include "mcou/judge/spread.h"

#include "cluster/collective.h"

/* The duties before these are the reductions. */
enum { SURVEY = PX_OUTCOMES + 1, POOL };

/* A simulator's cases are spread further down, run by run. */
static px_cluster *ranks_of(const px_finite *f)
{
    return f->conditions->simulator ? NULL : f->compute->cluster;
}

/* As with fmin(), a best is NaN only if it is so on all ranks. */
static bool pool(px_finite *f, px_error *error)
{
    const size_t count = f->best.rows * f->best.columns;
    PX_AUTO(px_arena) scratch = {0};
    double *best = f->best.values, *is_unknown = PX_NEW(&scratch, double, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        is_unknown[i] = isnan(best[i]) ? 1 : 0;
        best[i] = fmin(best[i], INFINITY);
    }
    uint64_t feasible = f->feasible;
    if (!px_cluster_least(ranks_of(f), best, count, error) ||
        !px_cluster_least(ranks_of(f), is_unknown, count, error) ||
        !px_cluster_add_counts(ranks_of(f), &feasible, 1, error))
        return false;
    for (size_t i = 0; i < count; i++)
        best[i] = is_unknown[i] > 0 ? NAN : best[i];
    f->feasible = feasible;
    return true;
}

static bool perform(void *context, px_errand *errand, px_error *error)
{
    px_finite *f = context;
    switch (errand->duty) {
    case SURVEY: return px_finite_survey(f, errand->items, error);
    case POOL: return pool(f, error);
    default:
        return px_finite_judge(f, (px_reduction)errand->duty, errand->items, errand->sheets[0],
                               error);
    }
}

bool px_spread_judging(px_finite *finite, px_reduction reduction, const px_matrix *candidates,
                       px_matrix *results, px_error *error)
{
    px_errand errand = {
        .duty = (int)reduction, .items = candidates, .sheets = {results}, .sheet_count = 1};
    return px_run_errand(ranks_of(finite), &errand, (px_performer){perform, finite}, &finite->pace,
                         error);
}

bool px_spread_survey(px_finite *finite, const px_matrix *candidates, px_error *error)
{
    px_errand errand = {.duty = SURVEY, .items = candidates};
    return px_run_errand(ranks_of(finite), &errand, (px_performer){perform, finite}, &finite->pace,
                         error);
}

bool px_pool_surveys(px_finite *finite, px_error *error)
{
    return !ranks_of(finite) ||
           px_summon(ranks_of(finite), POOL, (px_performer){perform, finite}, error);
}

static bool stand_in(void *context, px_errand *errand, px_error *error)
{
    px_finite *f = context;
    px_compute_begin(f->compute);
    const bool ok = perform(f, errand, error);
    px_compute_end(f->compute);
    return ok;
}

bool px_finite_serve(px_finite *finite, px_error *error)
{
    if (finite->conditions->simulator)
        return px_simulator_serve(finite->cases.simulator, error);
    return px_serve_errands(ranks_of(finite), finite->compute->monitor,
                            (px_performer){stand_in, finite}, error);
}
