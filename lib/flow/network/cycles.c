#include "flow/network/cycles.h"

#include "base/sum.h"
#include "flow/core/simplex.h"

#include <float.h>

enum { NODES_NAMED = 8, WIDENING = 16 };

/* The effort before the monitor is heeded: some milliseconds. */
enum { GRACE = 1 << 20 };

typedef struct {
    const px_network *network;
    const px_digraph *digraph;
    const px_monitor *monitor;
    bool is_stopped;
    px_simplex *simplex;
    px_incidence out;
    double *capacities, *prices, *flows;
    uint32_t *cursors; /* into each node's arcs: those before it are empty */
    uint32_t *path;    /* arcs */
    size_t *depths;    /* of the nodes on the path, from 1; otherwise 0 */
} hunt;

typedef struct {
    const uint32_t *arcs;
    size_t count;
    double cost, width;
} cycle;

static cycle measure(const hunt *h, const uint32_t *arcs, size_t count)
{
    px_sum cost = {0};
    double width = INFINITY;
    for (size_t i = 0; i < count; i++) {
        px_sum_add(&cost, h->prices[arcs[i]]);
        width = fmin(width, h->network->arcs[arcs[i]].capacity);
    }
    return (cycle){arcs, count, px_sum_total(cost), width};
}

static size_t take_unit_from(hunt *h, uint32_t node)
{
    while (h->cursors[node] < h->out.starts[node + 1]) {
        const uint32_t arc = h->out.arcs[h->cursors[node]++];
        if (h->flows[arc] > 0)
            return arc;
    }
    return PX_NONE;
}

/* Takes the circulation apart until one of its cycles pays. */
static cycle find_paying_part(hunt *h)
{
    const px_digraph *digraph = h->digraph;
    memcpy(h->cursors, h->out.starts, digraph->node_count * sizeof *h->cursors);
    memset(h->depths, 0, digraph->node_count * sizeof *h->depths);
    for (uint32_t start = 0; start < digraph->node_count; start++) {
        size_t length = 0;
        for (size_t arc = take_unit_from(h, start); arc != PX_NONE;
             arc = take_unit_from(h, digraph->heads[arc])) {
            h->path[length++] = (uint32_t)arc;
            h->depths[digraph->tails[arc]] = length;
            const size_t depth = h->depths[digraph->heads[arc]];
            if (depth == 0)
                continue;
            const cycle found = measure(h, h->path + depth - 1, length - depth + 1);
            if (found.cost < 0)
                return found;
            while (length >= depth)
                h->depths[digraph->tails[h->path[--length]]] = 0;
        }
    }
    return (cycle){0};
}

/* The simplex method moves flow only round cycles that pay by more than their rounding. */
static cycle find_wider_than(hunt *h, double width)
{
    for (size_t arc = 0; arc < h->network->arc_count; arc++) {
        h->capacities[arc] = h->network->arcs[arc].capacity > width;
        h->flows[arc] = 0;
    }
    px_simplex_load(h->simplex, h->capacities, h->flows);
    px_simplex_price(h->simplex, h->prices);
    for (;;) {
        const bool is_done = px_simplex_improve(h->simplex, 16 * h->digraph->arc_count);
        const cycle found = find_paying_part(h);
        if (is_done || found.count > 0)
            return found;
        h->is_stopped = px_simplex_effort(h->simplex) > GRACE &&
                        !px_progress(h->monitor, NAN, "looking for cycles that make a gain");
        if (h->is_stopped)
            return found;
    }
}

static bool fail_unbounded(const hunt *h, cycle c, px_error *error)
{
    PX_AUTO(px_text) route = {0};
    for (size_t i = 0; i < px_min(c.count, NODES_NAMED); i++)
        px_text_format(&route, "\"%s\" -> ",
                       px_node_excerpt(h->network, h->digraph->tails[c.arcs[i]]).text);
    px_text_format(&route, "%s\"%s\"", c.count > NODES_NAMED ? "... -> " : "",
                   px_node_excerpt(h->network, h->digraph->tails[c.arcs[0]]).text);
    return px_text_check(&route, error) &&
           px_fail(error,
                   "the cost is unbounded: a unit sent round %s costs %.12g, and nothing limits "
                   "the flow; give one of these arcs a capacity",
                   route.bytes, c.cost);
}

bool px_widest_paying_cycle(const px_network *network, const px_digraph *digraph,
                            const px_monitor *monitor, double *width, px_error *error)
{
    bool any_pays = false;
    for (size_t arc = 0; arc < network->arc_count; arc++)
        any_pays |= network->arcs[arc].cost < 0;
    *width = 0;
    if (!any_pays)
        return true;

    PX_AUTO(px_arena) arena = {0};
    PX_AUTO_POINTER(px_simplex) simplex = px_simplex_new(digraph, error);
    hunt h = {.network = network, .digraph = digraph, .monitor = monitor, .simplex = simplex};
    h.out = px_group_arcs(digraph, digraph->tails, &arena);
    h.capacities = PX_NEW(&arena, double, digraph->arc_count);
    h.prices = PX_NEW(&arena, double, digraph->arc_count);
    h.flows = PX_NEW(&arena, double, digraph->arc_count);
    h.cursors = PX_NEW(&arena, uint32_t, digraph->node_count);
    h.path = PX_NEW(&arena, uint32_t, digraph->node_count);
    h.depths = PX_NEW(&arena, size_t, digraph->node_count);
    if (!simplex || !px_arena_check(&arena, error))
        return false;
    for (size_t arc = 0; arc < network->arc_count; arc++)
        h.prices[arc] = network->arcs[arc].cost;

    for (;;) {
        const cycle found = find_wider_than(&h, *width);
        if (h.is_stopped)
            return px_fail_infeasible(error, "stopped while looking for cycles that make a gain");
        if (found.count == 0)
            return true;
        if (isinf(found.width))
            return fail_unbounded(&h, found, error);
        *width = fmax(found.width, fmin(WIDENING * *width, DBL_MAX));
    }
}
