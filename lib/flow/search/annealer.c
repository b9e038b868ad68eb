#include "flow/search/annealer.h"

#include "base/sort.h"

#include <math.h>

enum { SWEEPS_A_RUN = 4 };

#define CLOSED_FEE_FACTOR 4.0
#define LAST_HEAT 0.05
#define FIRST_IDLE_SHARE 0.5
#define LAST_IDLE_SHARE 0.1

bool px_annealer_start(px_annealer *a, px_district *district, px_error *error)
{
    const px_digraph *d = &district->digraph;
    *a = (px_annealer){district, .simplex = px_simplex_new(d, error)};
    a->trial = px_routing_take(d, &a->arena).flows;
    a->forest = px_flow_forest_take(d, &a->arena);
    a->merger = px_merger_take(d, &a->arena);
    a->scratch = PX_NEW(&a->arena, double, d->arc_count);
    a->users = PX_NEW(&a->arena, uint32_t, d->arc_count);
    return a->simplex && px_arena_check(&a->arena, error);
}

void px_annealer_free(px_annealer *a)
{
    px_simplex_free(a->simplex);
    px_arena_free(&a->arena);
}

static void route(px_annealer *a, size_t scenario, const double *capacities, const double *prices)
{
    px_simplex_load(a->simplex, capacities, a->trial + scenario * a->district->digraph.arc_count);
    px_simplex_price(a->simplex, prices);
    px_simplex_improve(a->simplex, SIZE_MAX);
}

void px_decode(px_annealer *a, const bool *bits, double load)
{
    const px_digraph *d = &a->district->digraph;
    double *prices = a->scratch;
    memcpy(a->trial, a->district->flows, d->scenario_count * d->arc_count * sizeof(double));
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        const double penalty =
            CLOSED_FEE_FACTOR * px_spread_fee(d->fees[arc], d->capacities[arc], load);
        prices[arc] = d->costs[arc] + (bits[arc] ? 0 : penalty);
    }
    for (size_t s = 0; s < d->scenario_count; s++)
        route(a, s, px_capacities_in(d, s), prices);
}

/* The median of a sample, since a mean could be all one arc's. */
static double typical_fee(px_annealer *a, px_random *random)
{
    enum { SAMPLE = 9 };
    const px_digraph *d = &a->district->digraph;
    double *fees = a->scratch;
    size_t count = 0;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (d->fees[arc] > 0 && px_is_open(d, a->district->flows, arc))
            fees[count++] = d->fees[arc];
    }
    if (count == 0)
        return 0;
    double sample[SAMPLE];
    for (size_t drawn = 0; drawn < SAMPLE; drawn++)
        sample[drawn] = fees[px_random_below(random, count)];
    px_sort_few(sample, SAMPLE);
    return sample[SAMPLE / 2];
}

static void keep_gains(px_annealer *a)
{
    px_merge(a->merger, a->district->flows, a->trial, a->district->elsewhere);
}

void px_anneal_begin(px_annealer *a, px_schedule schedule, px_random *random)
{
    const px_digraph *d = &a->district->digraph;
    a->schedule = schedule;
    a->fee = typical_fee(a, random);
    a->sweep = 0;
    keep_gains(a);
    if (d->scenario_count == 1)
        px_flow_forest_plant(a->forest, (px_ground){d->fees, d->capacities, 1, a->trial});
}

static double blend(double first, double last, double progress)
{
    return first + (last - first) * progress;
}

static uint64_t run(px_annealer *a, px_climate climate, px_random *random)
{
    uint64_t tried = 0;
    for (size_t sweep = 0; sweep < SWEEPS_A_RUN; sweep++)
        tried += px_flow_forest_sweep(a->forest, climate, random);
    return tried;
}

static void count_users(px_annealer *a, size_t scenario, int change)
{
    const size_t arcs = a->district->digraph.arc_count;
    for (size_t arc = 0; arc < arcs; arc++)
        a->users[arc] += (uint32_t)(a->trial[scenario * arcs + arc] > 0 ? change : 0);
}

static size_t dearest_scenario(const px_annealer *a)
{
    const px_digraph *d = &a->district->digraph;
    size_t dearest = 0;
    double most = -INFINITY;
    for (size_t s = 0; s < d->scenario_count; s++) {
        const double haulage =
            a->district->elsewhere[s] + px_haulage(d, a->trial + s * d->arc_count);
        if (haulage > most) {
            most = haulage;
            dearest = s;
        }
    }
    return dearest;
}

/*
 * No scenario could ever close an arc that the others use, if it were free to it. So at first each
 * pays its share of every fee, and only by degrees the whole of those that it alone would open.
 */
static uint64_t run_together(px_annealer *a, px_climate climate, double progress, px_random *random)
{
    const px_digraph *d = &a->district->digraph;
    const double share = 1 / (double)d->scenario_count,
                 selfishness = progress < 1 ? 0.7 * progress : 1;
    const size_t dearest = dearest_scenario(a);
    double *fees = a->scratch;
    climate.temperature *= 1.3 * blend(share, 1, selfishness);
    memset(a->users, 0, d->arc_count * sizeof *a->users);
    for (size_t s = 0; s < d->scenario_count; s++)
        count_users(a, s, 1);

    uint64_t tried = 0;
    for (size_t s = 0; s < d->scenario_count; s++) {
        count_users(a, s, -1);
        for (size_t arc = 0; arc < d->arc_count; arc++)
            fees[arc] = d->fees[arc] * blend(share, a->users[arc] == 0, selfishness);
        const double weight = blend(share, s == dearest, 0.5);
        px_flow_forest_plant(a->forest, (px_ground){fees, px_capacities_in(d, s), weight,
                                                    a->trial + s * d->arc_count});
        tried += run(a, climate, random);
        count_users(a, s, 1);
    }
    return tried;
}

/* Makes the trial the cheapest flows on the arcs that it has paid for, in place and at once. */
static void settle(px_annealer *a)
{
    const px_digraph *d = &a->district->digraph;
    double *capacities = a->scratch;
    for (size_t s = 0; s < d->scenario_count; s++) {
        for (size_t arc = 0; arc < d->arc_count; arc++)
            capacities[arc] = px_is_paid_for(d, a->trial, arc) ? px_capacities_in(d, s)[arc] : 0;
        route(a, s, capacities, d->costs);
    }
}

uint64_t px_anneal(px_annealer *a, px_random *random)
{
    a->sweep += SWEEPS_A_RUN;
    const double progress = fmin(1, (double)a->sweep / (double)a->schedule.sweeps);
    px_climate climate = {0, 0};
    if (!px_anneal_is_done(a))
        climate = (px_climate){a->fee * blend(a->schedule.heat, LAST_HEAT, progress),
                               blend(FIRST_IDLE_SHARE, LAST_IDLE_SHARE, progress)};
    const uint64_t tried = a->district->digraph.scenario_count == 1
                               ? run(a, climate, random)
                               : run_together(a, climate, progress, random);
    keep_gains(a);
    if (px_anneal_is_done(a)) {
        settle(a);
        keep_gains(a);
    }
    return tried;
}
