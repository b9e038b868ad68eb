/* Goldberg and Tarjan's method, first in first out, with the heights measured afresh at times. */
#include "flow/core/preflow.h"

#include <math.h>
#include <string.h>

/* A way out of a node: along an arc that leaves it, or against one that enters. */
typedef struct {
    uint32_t arc, end;
    bool is_along;
} way;

static size_t count_at(px_incidence incidence, uint32_t node)
{
    return incidence.starts[node + 1] - incidence.starts[node];
}

static size_t way_count(const px_preflow *p, uint32_t node)
{
    return count_at(p->in, node) + count_at(p->out, node);
}

/* Those against come first, since taking flow back opens no arc. */
static way way_from(const px_preflow *p, uint32_t node, size_t number)
{
    const size_t entering = count_at(p->in, node);
    const bool is_along = number >= entering;
    const uint32_t arc = is_along ? p->out.arcs[p->out.starts[node] + number - entering]
                                  : p->in.arcs[p->in.starts[node] + number];
    return (way){arc, is_along ? p->digraph->heads[arc] : p->digraph->tails[arc], is_along};
}

static double room_on(const px_preflow *p, uint32_t arc, bool is_along)
{
    return is_along ? p->capacities[arc] - p->flows[arc] : p->flows[arc];
}

static void enqueue(px_preflow *p, uint32_t node)
{
    p->queue[(p->front + p->waiting++) % p->digraph->node_count] = node;
}

static uint32_t dequeue(px_preflow *p)
{
    const uint32_t node = p->queue[p->front];
    p->front = (p->front + 1) % p->digraph->node_count;
    p->waiting--;
    return node;
}

/* Breadth first from the nodes that lack. The queue serves for that, and is then filled anew. */
static void measure_heights(px_preflow *p)
{
    const uint32_t nodes = (uint32_t)p->digraph->node_count;
    p->front = p->waiting = p->staleness = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        p->cursors[node] = 0;
        p->heights[node] = p->excesses[node] < 0 ? 0 : nodes;
        if (p->excesses[node] < 0)
            enqueue(p, node);
    }
    while (p->waiting > 0) {
        const uint32_t node = dequeue(p);
        for (size_t i = 0; i < way_count(p, node); i++) {
            const way w = way_from(p, node, i);
            if (p->heights[w.end] == nodes && room_on(p, w.arc, !w.is_along) > 0) {
                p->heights[w.end] = p->heights[node] + 1;
                enqueue(p, w.end);
            }
        }
    }
    for (uint32_t node = 0; node < nodes; node++)
        if (p->excesses[node] > 0 && p->heights[node] < nodes)
            enqueue(p, node);
}

bool px_preflow_start(px_preflow *p, const px_digraph *digraph, size_t scenario, double *flows,
                      px_error *error)
{
    const size_t nodes = digraph->node_count;
    p->digraph = digraph;
    p->capacities = px_capacities_in(digraph, scenario);
    p->flows = flows;
    p->excesses = PX_NEW(&p->arena, double, nodes);
    p->in = px_group_arcs(digraph, digraph->heads, &p->arena);
    p->out = px_group_arcs(digraph, digraph->tails, &p->arena);
    p->heights = PX_NEW(&p->arena, uint32_t, nodes);
    p->cursors = PX_NEW(&p->arena, uint32_t, nodes);
    p->queue = PX_NEW(&p->arena, uint32_t, nodes);
    if (!px_arena_check(&p->arena, error))
        return false;
    memcpy(p->excesses, px_supplies_in(digraph, scenario), nodes * sizeof *p->excesses);
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        p->excesses[digraph->tails[arc]] -= flows[arc];
        p->excesses[digraph->heads[arc]] += flows[arc];
    }
    measure_heights(p);
    return true;
}

static void push(px_preflow *p, uint32_t node, way w)
{
    const double amount = fmin(p->excesses[node], room_on(p, w.arc, w.is_along));
    if (p->excesses[w.end] <= 0 && p->excesses[w.end] + amount > 0)
        enqueue(p, w.end);
    p->flows[w.arc] += w.is_along ? amount : -amount;
    p->excesses[node] -= amount;
    p->excesses[w.end] += amount;
}

static void lift(px_preflow *p, uint32_t node)
{
    size_t height = p->digraph->node_count;
    for (size_t i = 0; i < way_count(p, node); i++) {
        const way w = way_from(p, node, i);
        if (w.end != node && room_on(p, w.arc, w.is_along) > 0)
            height = px_min(height, p->heights[w.end] + 1);
    }
    p->heights[node] = (uint32_t)height;
    p->cursors[node] = 0;
}

/* Pushes downhill until the node is empty, or has to be lifted. Returns the effort. */
static size_t discharge(px_preflow *p, uint32_t node)
{
    const size_t first = p->cursors[node], count = way_count(p, node);
    for (; p->cursors[node] < count; p->cursors[node]++) {
        const way w = way_from(p, node, p->cursors[node]);
        if (p->heights[w.end] < p->heights[node])
            push(p, node, w);
        if (p->excesses[node] == 0)
            return 1 + p->cursors[node] - first;
    }
    lift(p, node);
    if (p->heights[node] < p->digraph->node_count)
        enqueue(p, node);
    return 1 + 2 * count - first;
}

bool px_preflow_advance(px_preflow *p, size_t effort)
{
    for (size_t spent = 0; p->waiting > 0 && spent < effort;) {
        const size_t step = discharge(p, dequeue(p));
        spent += step;
        p->staleness += step;
        if (p->staleness > p->digraph->node_count + 2 * p->digraph->arc_count)
            measure_heights(p);
    }
    return p->waiting == 0;
}

void px_preflow_free(px_preflow *p)
{
    px_arena_free(&p->arena);
}
