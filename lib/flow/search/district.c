#include "flow/search/district.h"

#include "flow/core/routing.h"

#include <math.h>

enum { ARCS_A_NODE = 32, MOST_BRANCHES = 6, NEIGHBOURLY_RANKS = 2 };

bool px_district_start(px_district *district, const px_digraph *whole, px_error *error)
{
    px_digraph *d = &district->digraph;
    *district =
        (px_district){.arc_room = px_min(whole->arc_count, ARCS_A_NODE * PX_LARGEST_DISTRICT)};
    *d = (px_digraph){px_min(whole->node_count, PX_LARGEST_DISTRICT), district->arc_room,
                      .scenario_count = whole->scenario_count};
    district->flows = px_routing_take(d, &d->arena).flows;
    district->elsewhere = PX_NEW(&d->arena, double, d->scenario_count);
    district->nodes = PX_NEW(&d->arena, uint32_t, d->node_count);
    district->arcs = PX_NEW(&d->arena, uint32_t, d->arc_count);
    district->places = PX_NEW(&d->arena, uint32_t, whole->node_count);
    return px_digraph_allocate(d, error);
}

void px_district_free(px_district *district)
{
    px_digraph_free(&district->digraph);
}

static bool admit(px_district *district, uint32_t v)
{
    if (district->places[v] != 0)
        return false;
    district->nodes[district->digraph.node_count] = v;
    district->places[v] = (uint32_t)++district->digraph.node_count;
    return true;
}

/* A node brings in a few neighbours only, or a hub would fill the district with strangers. */
static void branch_out(px_district *district, const px_outlook *o, const double *flows, uint32_t v,
                       bool outward, size_t size, px_random *random)
{
    const px_incidence incidence = outward ? o->outward : o->inward;
    const uint32_t *ends = outward ? o->digraph->heads : o->digraph->tails;
    const size_t first = incidence.starts[v], degree = incidence.starts[v + 1] - first;
    const size_t enough = px_min(size, district->digraph.node_count + MOST_BRANCHES);
    size_t at = px_random_below(random, degree);
    for (size_t i = 0; i < degree && district->digraph.node_count < enough; i++) {
        const uint32_t arc = incidence.arcs[first + at];
        if (o->ranks[arc] < NEIGHBOURLY_RANKS || px_is_open(o->digraph, flows, arc))
            admit(district, ends[arc]);
        at = at + 1 < degree ? at + 1 : 0;
    }
}

static void gather_nodes(px_district *district, const px_outlook *o, const double *flows,
                         size_t size, px_random *random)
{
    px_digraph *d = &district->digraph;
    const size_t all = o->digraph->node_count;
    for (size_t i = 0; i < d->node_count; i++)
        district->places[district->nodes[i]] = 0;
    d->node_count = 0;
    for (size_t next = 0; d->node_count < size; next++) {
        if (next == d->node_count) {
            size_t v = px_random_below(random, all);
            while (!admit(district, (uint32_t)v))
                v = (v + 1) % all;
        }
        branch_out(district, o, flows, district->nodes[next], true, size, random);
        branch_out(district, o, flows, district->nodes[next], false, size, random);
    }
}

static bool is_touched(const px_digraph *whole, px_incidence incidence, const double *flows,
                       uint32_t v)
{
    for (uint32_t at = incidence.starts[v]; at < incidence.starts[v + 1]; at++) {
        if (px_is_open(whole, flows, incidence.arcs[at]))
            return true;
    }
    return false;
}

/* Where few nodes serve as junctions, the idle ones would take up much of the search. */
static void drop_idle_nodes(px_district *district, const px_outlook *o, const double *flows,
                            double kept, px_random *random)
{
    const size_t count = district->digraph.node_count;
    district->digraph.node_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t v = district->nodes[i];
        district->places[v] = 0;
        if (o->digraph->supplies[v] != 0 || px_random_unit(random) < kept ||
            is_touched(o->digraph, o->outward, flows, v) ||
            is_touched(o->digraph, o->inward, flows, v))
            admit(district, v);
    }
}

/* Those that carry flow, and those that are drawn and could. */
static void gather_arcs(px_district *district, const px_outlook *o, const double *flows,
                        px_district_scope scope, px_random *random)
{
    const px_digraph *whole = o->digraph;
    double chances[PX_LAST_RANK + 1];
    for (size_t rank = 0; rank <= PX_LAST_RANK; rank++) {
        const double ratio = scope.breadth / (double)(rank + 1);
        chances[rank] = ratio * ratio * ratio;
    }

    size_t count = 0;
    for (size_t i = 0; i < district->digraph.node_count; i++) {
        const uint32_t *starts = &o->outward.starts[district->nodes[i]];
        for (uint32_t at = starts[0]; at < starts[1] && count < district->arc_room; at++) {
            const uint32_t arc = o->outward.arcs[at];
            if (district->places[whole->heads[arc]] == 0)
                continue;
            const double chance = chances[o->ranks[arc]] + 4 * scope.velocities[arc];
            const bool is_drawn = whole->fees[arc] == 0 || px_random_unit(random) < chance;
            if (px_is_open(whole, is_drawn ? whole->capacities : flows, arc))
                district->arcs[count++] = arc;
        }
    }
    district->digraph.arc_count = count;
}

static bool is_bare(px_incidence incidence, uint32_t v)
{
    return incidence.starts[v] == incidence.starts[v + 1];
}

/* A capacity that a source or a sink enforces anyway is lifted, as full arcs stall the pivots. */
static double capacity_of(const px_outlook *o, size_t scenario, uint32_t arc)
{
    const double capacity = px_capacities_in(o->digraph, scenario)[arc];
    const double *supplies = px_supplies_in(o->digraph, scenario);
    const uint32_t tail = o->digraph->tails[arc], head = o->digraph->heads[arc];
    const bool is_implied = (is_bare(o->inward, tail) && capacity >= supplies[tail]) ||
                            (is_bare(o->outward, head) && capacity >= -supplies[head]);
    return capacity + is_implied;
}

static void copy_arcs(px_district *district, const px_outlook *o, const double *flows)
{
    const px_digraph *whole = o->digraph;
    px_digraph *d = &district->digraph;
    for (size_t i = 0; i < d->arc_count; i++) {
        const uint32_t arc = district->arcs[i];
        d->tails[i] = district->places[whole->tails[arc]] - 1;
        d->heads[i] = district->places[whole->heads[arc]] - 1;
        d->fees[i] = whole->fees[arc];
        d->costs[i] = whole->costs[arc];
    }
    for (size_t s = 0; s < d->scenario_count; s++) {
        const size_t here = s * d->arc_count, there = s * whole->arc_count;
        for (size_t i = 0; i < d->arc_count; i++) {
            d->capacities[here + i] = capacity_of(o, s, district->arcs[i]);
            district->flows[here + i] = flows[there + district->arcs[i]];
        }
        if (d->scenario_count > 1)
            district->elsewhere[s] =
                px_haulage(whole, flows + there) - px_haulage(d, district->flows + here);
    }
}

void px_district_draw(px_district *district, const px_outlook *o, const double *flows,
                      px_district_scope scope, px_random *random)
{
    const size_t size = px_min(px_min(scope.nodes, PX_LARGEST_DISTRICT), o->digraph->node_count);
    gather_nodes(district, o, flows, size, random);
    drop_idle_nodes(district, o, flows, scope.detours, random);
    gather_arcs(district, o, flows, scope, random);
    copy_arcs(district, o, flows);
}

void px_district_paste(const px_district *district, const px_digraph *whole, double *flows)
{
    const px_digraph *d = &district->digraph;
    for (size_t s = 0; s < d->scenario_count; s++) {
        for (size_t i = 0; i < d->arc_count; i++)
            flows[s * whole->arc_count + district->arcs[i]] = district->flows[s * d->arc_count + i];
    }
}
