/*
 * Edge 2a raises the flow on arc a, and edge 2a + 1 lowers it. An edge is tried with its source as
 * the root, so that its cycle is just the way up from its other end.
 *
 * An empty arc of the forest is charged a share of its fee. It is the first half of any new way
 * through its node, and so pivots that move no flow are steered towards cheap arcs.
 */
#include "flow/search/forest.h"
#include "tune.h"

#include <math.h>

#define NOBODY UINT32_MAX
#define IDLE_SHARE 0.5

/* An edge, and what it would cost to push flow along it. */
typedef struct {
    uint32_t to, edge;
    double room, unit_cost;
    double opening; /* due for any flow */
    double closing; /* saved if the room is used up */
} step;

struct px_forest {
    const px_digraph *digraph;
    px_ground ground;
    step *ups; /* from each node to its parent; a root's leads to NOBODY */
};

typedef struct {
    uint32_t root;    /* at which it ends: if that is not its source, it is no cycle */
    uint32_t blocked; /* the node whose step leaves the forest; NOBODY for the first step */
    double amount, change;
} cycle;

px_forest *px_forest_take(const px_digraph *digraph, px_arena *arena)
{
    px_forest *f = PX_NEW(arena, px_forest, 1);
    if (f)
        *f = (px_forest){digraph, .ups = PX_NEW(arena, step, digraph->node_count)};
    return f;
}

static uint32_t source_of(const px_forest *f, uint32_t edge)
{
    return (edge % 2 ? f->digraph->heads : f->digraph->tails)[edge / 2];
}

PX_INLINE step describe(const px_forest *f, uint32_t edge, uint32_t to)
{
    const size_t arc = edge / 2;
    const double flow = f->ground.flows[arc], fee = (1 - IDLE_SHARE) * f->ground.fees[arc];
    const double unit_cost = f->ground.cost_weight * f->digraph->costs[arc];
    if (edge % 2)
        return (step){to, edge, flow, -unit_cost, 0, flow > 0 ? fee : 0};
    return (step){to, edge, f->ground.capacities[arc] - flow, unit_cost, flow > 0 ? 0 : fee, 0};
}

static void make_root(px_forest *f, uint32_t v)
{
    step turned = {.to = NOBODY};
    for (;;) {
        const uint32_t parent = f->ups[v].to, edge = f->ups[v].edge;
        f->ups[v] = turned;
        if (parent == NOBODY)
            return;
        turned = describe(f, edge ^ 1, v);
        v = parent;
    }
}

PX_INLINE step approach(px_forest *f, uint32_t edge)
{
    if (f->ups[source_of(f, edge)].to != NOBODY)
        make_root(f, source_of(f, edge));
    return describe(f, edge, source_of(f, edge ^ 1));
}

PX_INLINE cycle trace(const px_forest *f, step first)
{
    step sum = first;
    uint32_t v = first.to, blocked = NOBODY;
    for (const step *up; (up = &f->ups[v])->to != NOBODY; v = up->to) {
        sum.unit_cost += up->unit_cost;
        sum.opening += up->opening;
        if (up->room <= sum.room) {
            sum.closing = up->room < sum.room ? up->closing : sum.closing + up->closing;
            sum.room = up->room;
            sum.edge = up->edge;
            blocked = v;
        }
    }
    double change = sum.room > 0 ? sum.room * sum.unit_cost + sum.opening - sum.closing : 0;
    if (first.edge % 2 == 0)
        change += IDLE_SHARE * f->ground.fees[first.edge / 2];
    if (sum.edge % 2 == 1)
        change -= IDLE_SHARE * f->ground.fees[sum.edge / 2];
    return (cycle){v, blocked, sum.room, change};
}

static void push(px_forest *f, uint32_t edge, double amount)
{
    f->ground.flows[edge / 2] += edge % 2 ? -amount : amount;
}

static void pivot(px_forest *f, step first, cycle c)
{
    if (c.amount > 0) {
        push(f, first.edge, c.amount);
        for (step *up = &f->ups[first.to]; up->to != NOBODY; up = &f->ups[up->to]) {
            push(f, up->edge, c.amount);
            *up = describe(f, up->edge, up->to);
        }
    }
    if (c.blocked != NOBODY) {
        f->ups[c.blocked].to = NOBODY;
        f->ups[c.root] = describe(f, first.edge, first.to);
    }
}

void px_forest_plant(px_forest *f, px_ground ground)
{
    const px_digraph *d = f->digraph;
    f->ground = ground;
    for (size_t v = 0; v < d->node_count; v++)
        f->ups[v].to = NOBODY;
    for (uint32_t arc = 0; arc < d->arc_count; arc++) {
        if (ground.flows[arc] == 0 || ground.flows[arc] == ground.capacities[arc])
            continue;
        step first = approach(f, 2 * arc);
        cycle c = trace(f, first);
        if (c.root != d->tails[arc]) {
            f->ups[d->tails[arc]] = first;
            continue;
        }
        if (c.change > IDLE_SHARE * ground.fees[arc]) {
            first = approach(f, 2 * arc + 1);
            c = trace(f, first);
        }
        pivot(f, first, c);
    }
}

/* Near enough to -log(u): the logarithm is taken as straight between powers of two. */
static double draw_exponential(px_random *random)
{
    const uint64_t bits = px_random_bits(random) | 1;
    return M_LN2 * (__builtin_clzll(bits) + (uint16_t)bits * 0x1p-16);
}

size_t px_forest_sweep(px_forest *f, double temperature, px_random *random)
{
    size_t tried = 0;
    for (uint32_t arc = 0; arc < f->digraph->arc_count; arc++) {
        const double flow = f->ground.flows[arc];
        if ((flow > 0) == (flow < f->ground.capacities[arc]))
            continue;
        const uint32_t edge = 2 * arc + (flow > 0);
        const step first = approach(f, edge);
        if (f->ups[first.to].to != NOBODY && f->ups[first.to].edge / 2 == arc)
            continue;
        const cycle c = trace(f, first);
        tried++;
        if (c.root != source_of(f, edge))
            f->ups[source_of(f, edge)] = first;
        else if (c.change <= temperature * draw_exponential(random))
            pivot(f, first, c);
    }
    return tried;
}
