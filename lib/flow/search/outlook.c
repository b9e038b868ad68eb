#include "flow/search/outlook.h"

#include "flow/core/routing.h"

#include <math.h>
#include <string.h>

enum { EFFORT_AT_A_TIME = 2000000 };

static double mean_amount(const px_digraph *d)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < d->scenario_count * d->node_count; i++) {
        sum += fabs(d->supplies[i]);
        count += d->supplies[i] != 0;
    }
    return count > 0 ? sum / count : 1;
}

bool px_outlook_start(px_outlook *o, const px_digraph *d, double boldness, px_error *error)
{
    *o = (px_outlook){d, .load = boldness * mean_amount(d), .simplex = px_simplex_new(d, error)};
    o->outward = px_group_arcs(d, d->tails, &o->arena);
    o->inward = px_group_arcs(d, d->heads, &o->arena);
    o->ranks = PX_NEW(&o->arena, uint8_t, d->arc_count);
    o->prices = PX_NEW(&o->arena, double, d->arc_count);
    return o->simplex && px_arena_check(&o->arena, error);
}

void px_outlook_free(px_outlook *o)
{
    px_simplex_free(o->simplex);
    px_arena_free(&o->arena);
}

/* Arcs that an earlier scenario has opened are paid for. */
static void load_scenario(px_outlook *o, double *flows)
{
    const px_digraph *d = o->digraph;
    const double *capacities = px_capacities_in(d, o->scenario);
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (o->scenario <= 1) /* the ranking has used the prices since the first */
            o->prices[arc] = d->costs[arc] + px_spread_fee(d->fees[arc], capacities[arc], o->load);
        if (o->scenario > 0 && flows[(o->scenario - 1) * d->arc_count + arc] > 0)
            o->prices[arc] = d->costs[arc];
    }
    px_simplex_load(o->simplex, capacities, flows + o->scenario * d->arc_count);
    px_simplex_price(o->simplex, o->prices);
}

static void rank_at(px_outlook *o, px_incidence incidence, size_t v)
{
    uint32_t leaders[PX_LAST_RANK + 1];
    size_t count = 0;
    for (uint32_t i = incidence.starts[v]; i < incidence.starts[v + 1]; i++) {
        const uint32_t arc = incidence.arcs[i];
        size_t place = count;
        for (; place > 0 && o->prices[arc] < o->prices[leaders[place - 1]]; place--)
            leaders[place] = leaders[place - 1];
        leaders[place] = arc;
        count += count < PX_LAST_RANK;
    }
    for (size_t place = 0; place < count; place++)
        o->ranks[leaders[place]] = (uint8_t)px_min(o->ranks[leaders[place]], place);
}

/* By the first scenario's potentials, at half weight: they overrate its own way of using arcs. */
static void rank_arcs(px_outlook *o)
{
    const px_digraph *d = o->digraph;
    const double *potentials = px_simplex_potentials(o->simplex);
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        o->prices[arc] += (potentials[d->tails[arc]] - potentials[d->heads[arc]]) / 2;
    }
    memset(o->ranks, PX_LAST_RANK, d->arc_count);
    for (size_t v = 0; v < d->node_count; v++) {
        rank_at(o, o->outward, v);
        rank_at(o, o->inward, v);
    }
}

void px_outlook_advance(px_outlook *o, double *flows)
{
    const uint64_t end = px_simplex_effort(o->simplex) + EFFORT_AT_A_TIME;
    while (!px_outlook_is_done(o) && px_simplex_effort(o->simplex) < end) {
        if (!o->is_loaded)
            load_scenario(o, flows);
        o->is_loaded = !px_simplex_improve(o->simplex, EFFORT_AT_A_TIME);
        if (!o->is_loaded && o->scenario++ == 0)
            rank_arcs(o);
    }
}
