#include "digraphs.h"

static double draw_whole(px_random *random, size_t count)
{
    return (double)px_random_below(random, count);
}

px_routing draw_digraph(px_digraph *d, px_random *random)
{
    MUST(px_digraph_allocate(d, &failure));
    px_routing routing = px_routing_take(d, &d->arena);
    const size_t most_flow = px_random_below(random, 2) ? 3 : 20;
    const double least_cost = px_random_below(random, 3) ? 0 : -3;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        d->tails[arc] = (uint32_t)px_random_below(random, d->node_count);
        d->heads[arc] = (uint32_t)px_random_below(random, d->node_count);
        d->fees[arc] = px_random_below(random, 5) ? draw_whole(random, 10 * most_flow) : 0;
        d->costs[arc] = least_cost + draw_whole(random, 8);
        const double capacity = draw_whole(random, 2 * most_flow);
        for (size_t s = 0; s < d->scenario_count; s++) {
            const double flow = fmin(capacity, draw_whole(random, most_flow));
            d->capacities[s * d->arc_count + arc] = capacity;
            if (px_random_below(random, 2))
                continue;
            routing.flows[s * d->arc_count + arc] = flow;
            d->supplies[s * d->node_count + d->tails[arc]] += flow;
            d->supplies[s * d->node_count + d->heads[arc]] -= flow;
        }
    }
    routing.cost = px_routing_cost(d, routing.flows);
    return routing;
}

/* Edge 2a raises arc a's flow, and edge 2a + 1 lowers it. */
static size_t source_of(const px_digraph *d, size_t edge)
{
    return edge % 2 ? d->heads[edge / 2] : d->tails[edge / 2];
}

static double room_of(const double *capacities, const double *flows, size_t edge)
{
    return edge % 2 ? flows[edge / 2] : capacities[edge / 2] - flows[edge / 2];
}

/* Bellman and Ford: a node on a negative cycle, along which `entries` lead back; or PX_NONE. */
static size_t find_cycle(const px_digraph *d, const double *capacities, const double *prices,
                         const double *flows, size_t *entries)
{
    PX_AUTO(px_arena) arena = {0};
    double *distances = PX_NEW(&arena, double, d->node_count);
    size_t changed = PX_NONE;
    for (size_t round = 0; round <= d->node_count; round++) {
        changed = PX_NONE;
        for (size_t edge = 0; edge < 2 * d->arc_count; edge++) {
            const size_t from = source_of(d, edge), to = source_of(d, edge ^ 1);
            const double distance = distances[from] + (edge % 2 ? -1 : 1) * prices[edge / 2];
            if (room_of(capacities, flows, edge) > 0 && distance < distances[to]) {
                distances[to] = distance;
                entries[changed = to] = edge;
            }
        }
        if (changed == PX_NONE)
            return PX_NONE;
    }
    for (size_t step = 0; step < d->node_count; step++)
        changed = source_of(d, entries[changed]);
    return changed;
}

double cancel_cycles(const px_digraph *d, const double *capacities, const double *prices,
                     double *flows)
{
    PX_AUTO(px_arena) arena = {0};
    size_t *entries = PX_NEW(&arena, size_t, d->node_count), start;
    while ((start = find_cycle(d, capacities, prices, flows, entries)) != PX_NONE) {
        double amount = INFINITY;
        size_t v = start;
        do
            amount = fmin(amount, room_of(capacities, flows, entries[v]));
        while ((v = source_of(d, entries[v])) != start);
        do
            flows[entries[v] / 2] += entries[v] % 2 ? -amount : amount;
        while ((v = source_of(d, entries[v])) != start);
    }
    double price = 0;
    for (size_t arc = 0; arc < d->arc_count; arc++)
        price += prices[arc] * flows[arc];
    return price;
}

/* Closed arcs are priced out of use, where that is possible; if not, their fees are counted. */
double enumerate_designs(const px_digraph *d, const px_routing *feasible)
{
    PX_AUTO(px_arena) arena = {0};
    double *prices = PX_NEW(&arena, double, d->arc_count), prohibitive = 1, least = INFINITY;
    px_routing routing = px_routing_take(d, &arena);
    px_routing_copy(d, &routing, feasible);
    size_t choices = 0;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        prohibitive += fabs(d->costs[arc]);
        choices += d->fees[arc] > 0;
    }
    for (size_t design = 0; design < (size_t)1 << choices; design++) {
        for (size_t arc = 0, choice = 0; arc < d->arc_count; arc++) {
            const bool is_closed = d->fees[arc] > 0 && design >> choice++ & 1;
            prices[arc] = d->costs[arc] + (is_closed ? prohibitive : 0);
        }
        for (size_t s = 0; s < d->scenario_count; s++)
            cancel_cycles(d, px_capacities_in(d, s), prices, routing.flows + s * d->arc_count);
        least = fmin(least, px_routing_cost(d, routing.flows));
    }
    return least;
}
