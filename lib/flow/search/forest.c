/*
 * Edge 2a raises the flow on arc a, and edge 2a + 1 lowers it. An edge is tried with its source as
 * the root, so that its cycle is just the way up from its other end.
 */
#include "flow/search/forest.h"

#include <math.h>

#define NOBODY UINT32_MAX

/* What it costs to push flow along an edge. */
typedef struct {
    int64_t room;
    double unit_cost;
    double opening; /* the fee, if it raises an empty arc */
    double closing; /* the fee, if it lowers an arc */
} terms;

typedef struct {
    uint32_t to, edge;
} step;

struct px_flow_forest {
    const px_digraph *digraph;
    px_ground ground;
    terms *edges;
    uint32_t *turns; /* the arcs of a sweep */
    step *ups;       /* from each node to its parent; a root's leads to NOBODY */
};

typedef struct {
    uint32_t root;    /* at which it ends: if that is not its source, it is no cycle */
    uint32_t leaving; /* the last edge with the least room */
    int64_t amount;
    double change; /* of the cost */
} cycle;

px_flow_forest *px_flow_forest_take(const px_digraph *digraph, px_arena *arena)
{
    px_flow_forest *f = PX_NEW(arena, px_flow_forest, 1);
    if (f)
        *f = (px_flow_forest){digraph, .edges = PX_NEW(arena, terms, 2 * digraph->arc_count),
                              .turns = PX_NEW(arena, uint32_t, digraph->arc_count),
                              .ups = PX_NEW(arena, step, digraph->node_count)};
    return f;
}

static uint32_t source_of(const px_flow_forest *f, uint32_t edge)
{
    return (edge % 2 ? f->digraph->heads : f->digraph->tails)[edge / 2];
}

/* Makes the edge's source the root of its tree. */
PX_INLINE step approach(px_flow_forest *f, uint32_t edge)
{
    step turned = {NOBODY, NOBODY};
    for (uint32_t v = source_of(f, edge); v != NOBODY;) {
        const step up = f->ups[v];
        f->ups[v] = turned;
        turned = (step){v, up.edge ^ 1};
        v = up.to;
    }
    return (step){source_of(f, edge ^ 1), edge};
}

static double closings(const px_flow_forest *f, step first, int64_t amount)
{
    double sum = 0;
    for (step s = first; s.to != NOBODY; s = f->ups[s.to])
        sum += f->edges[s.edge].room == amount ? f->edges[s.edge].closing : 0;
    return sum;
}

/* The search spends most of its time in this loop, which is written to compile without branches. */
PX_INLINE cycle trace(const px_flow_forest *f, step first, double idle_share)
{
    const terms *entering = &f->edges[first.edge];
    cycle c = {first.to, first.edge, entering->room, 0};
    double unit_cost = entering->unit_cost, openings = entering->opening;
    int64_t next_least = INT64_MAX;
    for (step s = f->ups[c.root]; s.to != NOBODY; s = f->ups[c.root]) {
        const terms *t = &f->edges[s.edge];
        const int64_t larger = t->room > c.amount ? t->room : c.amount;
        next_least = larger < next_least ? larger : next_least;
        c.leaving ^= (c.leaving ^ s.edge) & -(uint32_t)(t->room <= c.amount);
        c.amount = t->room < c.amount ? t->room : c.amount;
        unit_cost += t->unit_cost;
        openings += t->opening;
        c.root = s.to;
    }

    const double closing = f->edges[c.leaving].closing;
    c.change = idle_share * (entering->opening - closing);
    if (c.amount > 0) {
        const double saved = next_least == c.amount ? closings(f, first, c.amount) : closing;
        c.change += (double)c.amount * unit_cost + (1 - idle_share) * (openings - saved);
    }
    return c;
}

static void push(px_flow_forest *f, uint32_t edge, int64_t amount)
{
    terms *raising = &f->edges[edge & ~1U], *lowering = raising + 1;
    f->edges[edge].room -= amount;
    f->edges[edge ^ 1].room += amount;
    raising->opening = lowering->room == 0 ? lowering->closing : 0;
    f->ground.flows[edge / 2] = (double)lowering->room;
}

static void pivot(px_flow_forest *f, step first, cycle c)
{
    for (step s = first; s.to != NOBODY; s = f->ups[s.to])
        push(f, s.edge, c.amount);
    if (c.leaving != first.edge) {
        f->ups[source_of(f, c.leaving)] = (step){NOBODY, NOBODY};
        f->ups[c.root] = first;
    }
}

/* An arc that is neither empty nor full joins two trees, or its cycle is cancelled. */
static void graft(px_flow_forest *f, uint32_t arc)
{
    step first = approach(f, 2 * arc);
    cycle c = trace(f, first, 0);
    if (c.root != f->digraph->tails[arc]) {
        f->ups[f->digraph->tails[arc]] = first;
        return;
    }
    if (c.change > 0) {
        first = approach(f, 2 * arc + 1);
        c = trace(f, first, 0);
    }
    pivot(f, first, c);
}

void px_flow_forest_plant(px_flow_forest *f, px_ground ground)
{
    const px_digraph *d = f->digraph;
    f->ground = ground;
    for (size_t v = 0; v < d->node_count; v++)
        f->ups[v] = (step){NOBODY, NOBODY};
    for (uint32_t arc = 0; arc < d->arc_count; arc++) {
        const int64_t flow = (int64_t)ground.flows[arc];
        const int64_t room = (int64_t)ground.capacities[arc] - flow;
        const double unit_cost = ground.cost_weight * d->costs[arc], fee = ground.fees[arc];
        f->edges[2 * (size_t)arc] = (terms){room, unit_cost, flow == 0 ? fee : 0, 0};
        f->edges[2 * (size_t)arc + 1] = (terms){flow, -unit_cost, 0, fee};
        if (flow > 0 && room > 0)
            graft(f, arc);
    }
}

/* Near enough to -log(u): the logarithm is taken as straight between powers of two. */
static double draw_exponential(px_random *random)
{
    const uint64_t bits = px_random_bits(random) | 1;
    return M_LN2 * (__builtin_clzll(bits) + (uint16_t)bits * 0x1p-16);
}

/* Those that are empty or full now: an arc that a sweep empties does not come straight back. */
static size_t list_turns(px_flow_forest *f)
{
    size_t count = 0;
    for (uint32_t arc = 0; arc < f->digraph->arc_count; arc++) {
        const terms *raising = &f->edges[2 * (size_t)arc], *lowering = raising + 1;
        f->turns[count] = arc;
        count += (raising->room == 0) != (lowering->room == 0);
    }
    return count;
}

size_t px_flow_forest_sweep(px_flow_forest *f, px_climate climate, px_random *random)
{
    const size_t count = list_turns(f);
    for (size_t i = 0; i < count; i++) {
        const uint32_t arc = f->turns[i], edge = 2 * arc + (f->edges[2 * (size_t)arc].room == 0);
        const step first = approach(f, edge);
        if (f->ups[first.to].edge == (edge ^ 1))
            continue;
        const cycle c = trace(f, first, climate.idle_share);
        if (c.root != source_of(f, edge))
            f->ups[source_of(f, edge)] = first;
        else if (c.change <= climate.temperature * draw_exponential(random))
            pivot(f, first, c);
    }
    return count;
}
