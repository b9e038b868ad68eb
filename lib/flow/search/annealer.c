#include "flow/search/annealer.h"
#include "tune.h"

#include <math.h>

bool px_annealer_start(px_annealer *a, px_district *district, px_error *error)
{
    const px_digraph *d = &district->digraph;
    *a = (px_annealer){district, .simplex = px_simplex_new(d, error)};
    a->trial = px_routing_take(d, &a->arena).flows;
    a->forest = px_forest_take(d, &a->arena);
    a->merger = px_merger_take(d, &a->arena);
    a->prices = PX_NEW(&a->arena, double, d->arc_count);
    a->users = PX_NEW(&a->arena, uint32_t, d->arc_count);
    return a->simplex && px_arena_check(&a->arena, error);
}

void px_annealer_free(px_annealer *a)
{
    px_simplex_free(a->simplex);
    px_arena_free(&a->arena);
}

static void route_by_prices(px_annealer *a)
{
    const px_digraph *d = &a->district->digraph;
    for (size_t s = 0; s < d->scenario_count; s++) {
        px_simplex_load(a->simplex, px_capacities_in(d, s), a->trial + s * d->arc_count);
        px_simplex_price(a->simplex, a->prices);
        px_simplex_improve(a->simplex, SIZE_MAX);
    }
}

void px_decode(px_annealer *a, const bool *bits, double load)
{
    const px_digraph *d = &a->district->digraph;
    memcpy(a->trial, a->district->flows, d->scenario_count * d->arc_count * sizeof(double));
    if (!bits) return;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        const double penalty = P(DEAR,4) * px_spread_fee(d->fees[arc], d->capacities[arc], load);
        a->prices[arc] = d->costs[arc] + (bits[arc] ? 0 : penalty);
    }
    route_by_prices(a);
}

/* The median of a sample, since a mean could be all one arc's. */
static double typical_fee(px_annealer *a, px_random *random)
{
    enum { SAMPLE = 9 };
    const px_digraph *d = &a->district->digraph;
    size_t count = 0;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (d->fees[arc] > 0 && px_is_open(d, a->district->flows, arc))
            a->prices[count++] = d->fees[arc];
    }
    if (count == 0)
        return 0;
    double sample[SAMPLE];
    for (size_t drawn = 0; drawn < SAMPLE; drawn++) {
        const double fee = a->prices[px_random_below(random, count)];
        size_t place = drawn;
        for (; place > 0 && fee < sample[place - 1]; place--)
            sample[place] = sample[place - 1];
        sample[place] = fee;
    }
    return sample[SAMPLE / 2];
}

static void keep_gains(px_annealer *a)
{
    px_merge(a->merger, a->district->flows, a->trial, a->district->elsewhere);
}

static double temperature_at(px_schedule schedule, size_t sweep)
{
    const double share = (double)sweep / (double)schedule.sweeps;
    return schedule.heat * (1 - share + P(END,0.35) * share);
}

static uint64_t anneal_alone(px_annealer *a, px_schedule schedule, px_random *random)
{
    const px_digraph *d = &a->district->digraph;
    uint64_t tried = 0;
    px_forest_plant(a->forest, (px_ground){d->fees, d->capacities, 1, a->trial});
    for (size_t sweep = 0; sweep < schedule.sweeps; sweep++) {
        tried += px_forest_sweep(a->forest, (px_climate){temperature_at(schedule, sweep), P(AL,0.5) + (P(AL1,0.1) - P(AL,0.5)) * sweep / schedule.sweeps}, random);
        if (sweep % (int)P(ME,2) == 0)
            keep_gains(a);
    }
    for (int i = 0; i < P(Q,2); i++)
        tried += px_forest_sweep(a->forest, (px_climate){0, 0}, random);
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
        const double haulage = a->district->elsewhere[s] + px_haulage(d, a->trial + s * d->arc_count);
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
static uint64_t anneal_together(px_annealer *a, px_schedule schedule, px_random *random)
{
    const px_digraph *d = &a->district->digraph;
    const double share = 1 / (double)d->scenario_count;
    uint64_t tried = 0;
    memset(a->users, 0, d->arc_count * sizeof *a->users);
    for (size_t s = 0; s < d->scenario_count; s++)
        count_users(a, s, 1);

    const size_t run = P(RUN,3), rounds = px_max(2, schedule.sweeps / run / (size_t)(P(SD,1)?d->scenario_count:1));
    const double l0 = P(L0,0.2);
    for (size_t round = 0; round <= rounds; round++) {
        const double progress = (double)round / (double)rounds, alone = l0 + (P(L1,1) - l0) * progress;
        const double temperature = round == rounds ? 0 : P(ZT,1) * ((1 - alone) * share + alone) * temperature_at((px_schedule){schedule.heat, rounds}, round);
        const size_t dearest = dearest_scenario(a);
        for (size_t s = 0; s < d->scenario_count; s++) {
            count_users(a, s, -1);
            for (size_t arc = 0; arc < d->arc_count; arc++)
                a->prices[arc] = d->fees[arc] * ((1 - alone) * share + (a->users[arc] ? 0 : alone));
            const double weight = (1 - P(W,0.5)) * share + (s == dearest ? P(W,0.5) : 0);
            px_forest_plant(a->forest, (px_ground){a->prices, px_capacities_in(d, s), weight,
                                                   a->trial + s * d->arc_count});
            for (size_t sweep = 0; sweep < run; sweep++)
                tried += px_forest_sweep(a->forest, (px_climate){temperature, P(ZAL,0.5) * (1 - progress)}, random);
            count_users(a, s, 1);
        }
        keep_gains(a);
    }
    return tried;
}

/* Makes the trial the cheapest flows on the arcs that it has opened. */
static void settle(px_annealer *a)
{
    const px_digraph *d = &a->district->digraph;
    for (size_t s = 0; s < d->scenario_count; s++) {
        for (size_t arc = 0; arc < d->arc_count; arc++) {
            const bool is_paid = d->fees[arc] == 0 || px_is_open(d, a->trial, arc);
            a->prices[arc] = is_paid ? px_capacities_in(d, s)[arc] : 0;
        }
        px_simplex_load(a->simplex, a->prices, a->trial + s * d->arc_count);
        px_simplex_price(a->simplex, d->costs);
        px_simplex_improve(a->simplex, SIZE_MAX);
    }
}

uint64_t px_anneal(px_annealer *a, px_schedule schedule, px_random *random)
{
    schedule.heat *= typical_fee(a, random);
    keep_gains(a);
    const uint64_t tried = a->district->digraph.scenario_count == 1 ? anneal_alone(a, schedule, random)
                                                   : anneal_together(a, schedule, random);
    keep_gains(a);
    if (P(SET,1)) settle(a);
    keep_gains(a);
    return tried;
}
