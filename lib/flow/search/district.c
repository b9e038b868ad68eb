#include "flow/search/district.h"
#include "tune.h"

#include "flow/core/routing.h"

#include <math.h>

enum { ARCS_A_NODE = 32, MOST_BRANCHES = 6 };

bool px_district_start(px_district *e, const px_digraph *whole, px_error *error)
{
    px_digraph *d = &e->digraph;
    *e = (px_district){.arc_room = px_min(whole->arc_count, ARCS_A_NODE * PX_LARGEST_DISTRICT)};
    *d = (px_digraph){px_min(whole->node_count, PX_LARGEST_DISTRICT), e->arc_room,
                      .scenario_count = whole->scenario_count};
    e->flows = px_routing_take(d, &d->arena).flows;
    e->elsewhere = PX_NEW(&d->arena, double, d->scenario_count);
    e->nodes = PX_NEW(&d->arena, uint32_t, d->node_count);
    e->arcs = PX_NEW(&d->arena, uint32_t, d->arc_count);
    e->places = PX_NEW(&d->arena, uint32_t, whole->node_count);
    return px_digraph_allocate(d, error);
}

void px_district_free(px_district *e)
{
    px_digraph_free(&e->digraph);
}

static bool admit(px_district *e, uint32_t v)
{
    if (e->places[v] != 0)
        return false;
    e->nodes[e->digraph.node_count] = v;
    e->places[v] = (uint32_t)++e->digraph.node_count;
    return true;
}

/* A node brings in a few neighbours only, or a hub would fill the district with strangers. */
static void branch_out(px_district *e, const px_outlook *o, const double *flows, uint32_t v,
                       bool outward, size_t size, px_random *random)
{
    const px_incidence incidence = outward ? o->outward : o->inward;
    const uint32_t *ends = outward ? o->digraph->heads : o->digraph->tails;
    const size_t first = incidence.starts[v], degree = incidence.starts[v + 1] - first;
    const size_t enough = px_min(size, e->digraph.node_count + MOST_BRANCHES);
    size_t at = px_random_below(random, degree);
    for (size_t i = 0; i < degree && e->digraph.node_count < enough; i++) {
        const uint32_t arc = incidence.arcs[first + at];
        if (o->ranks[arc] < P(BR,2) || px_is_open(o->digraph, flows, arc))
            admit(e, ends[arc]);
        at = at + 1 < degree ? at + 1 : 0;
    }
}

static void gather_nodes(px_district *e, const px_outlook *o, const double *flows, size_t size,
                         px_random *random)
{
    px_digraph *d = &e->digraph;
    const size_t all = o->digraph->node_count;
    for (size_t i = 0; i < d->node_count; i++)
        e->places[e->nodes[i]] = 0;
    d->node_count = 0;
    for (size_t next = 0; d->node_count < size; next++) {
        if (next == d->node_count) {
            size_t v = px_random_below(random, all);
            while (!admit(e, (uint32_t)v))
                v = (v + 1) % all;
        }
        branch_out(e, o, flows, e->nodes[next], true, size, random);
        branch_out(e, o, flows, e->nodes[next], false, size, random);
    }
}

static bool has_capacity(const px_digraph *whole, size_t arc)
{
    return px_is_open(whole, whole->capacities, arc);
}

static bool is_touched(const px_digraph *whole, px_incidence incidence, const double *flows, uint32_t v)
{
    for (uint32_t at = incidence.starts[v]; at < incidence.starts[v + 1]; at++) {
        if (px_is_open(whole, flows, incidence.arcs[at]))
            return true;
    }
    return false;
}

/* Where few nodes serve as junctions, the idle ones would take up much of the search. */
static void drop_idle_nodes(px_district *e, const px_outlook *o, const double *flows, double kept,
                            px_random *random)
{
    const size_t count = e->digraph.node_count;
    e->digraph.node_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t v = e->nodes[i];
        e->places[v] = 0;
        if (o->digraph->supplies[v] != 0 || px_random_unit(random) < kept || is_touched(o->digraph, o->outward, flows, v) || is_touched(o->digraph, o->inward, flows, v))
            admit(e, v);
    }
}

static void gather_arcs(px_district *e, const px_outlook *o, const double *flows, px_scope scope,
                        px_random *random)
{
    const px_digraph *whole = o->digraph;
    double chances[PX_LAST_RANK + 1];
    for (size_t rank = 0; rank <= PX_LAST_RANK; rank++) {
        const double ratio = scope.breadth / (double)(rank + 1);
        chances[rank] = ratio * ratio * (P(CUBE,1) ? ratio : 1);
    }

    size_t count = 0;
    for (size_t i = 0; i < e->digraph.node_count; i++) {
        const uint32_t *starts = &o->outward.starts[e->nodes[i]];
        for (uint32_t at = starts[0]; at < starts[1] && count < e->arc_room; at++) {
            const uint32_t arc = o->outward.arcs[at];
            if (e->places[whole->heads[arc]] == 0)
                continue;
            if (px_is_open(whole, flows, arc) ||
                ((whole->fees[arc] == 0 || px_random_unit(random) < chances[o->ranks[arc]] + P(VG,4) * scope.velocities[arc]) && has_capacity(whole, arc)))
                e->arcs[count++] = arc;
        }
    }
    e->digraph.arc_count = count;
}

static void copy_arcs(px_district *e, const px_digraph *whole, const double *flows)
{
    px_digraph *d = &e->digraph;
    for (size_t i = 0; i < d->arc_count; i++) {
        const uint32_t arc = e->arcs[i];
        d->tails[i] = e->places[whole->tails[arc]] - 1;
        d->heads[i] = e->places[whole->heads[arc]] - 1;
        d->fees[i] = whole->fees[arc];
        d->costs[i] = whole->costs[arc];
    }
    for (size_t s = 0; s < d->scenario_count; s++) {
        const size_t here = s * d->arc_count, there = s * whole->arc_count;
        for (size_t i = 0; i < d->arc_count; i++) {
            d->capacities[here + i] = whole->capacities[there + e->arcs[i]];
            e->flows[here + i] = flows[there + e->arcs[i]];
        }
        if (d->scenario_count > 1)
            e->elsewhere[s] = px_haulage(whole, flows + there) - px_haulage(d, e->flows + here);
    }
}

void px_district_draw(px_district *e, const px_outlook *o, const double *flows, px_scope scope,
                     px_random *random)
{
    const size_t size = px_min(px_min(scope.nodes, PX_LARGEST_DISTRICT), o->digraph->node_count);
    gather_nodes(e, o, flows, size, random);
    drop_idle_nodes(e, o, flows, scope.detours, random);
    gather_arcs(e, o, flows, scope, random);
    copy_arcs(e, o->digraph, flows);
}

void px_district_paste(const px_district *e, const double *flows, const px_digraph *whole,
                      double *whole_flows)
{
    const px_digraph *d = &e->digraph;
    for (size_t s = 0; s < d->scenario_count; s++) {
        for (size_t i = 0; i < d->arc_count; i++)
            whole_flows[s * whole->arc_count + e->arcs[i]] = flows[s * d->arc_count + i];
    }
}
