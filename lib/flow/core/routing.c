#include "flow/core/routing.h"

#include "base/sum.h"

#include <string.h>

px_routing px_routing_take(const px_digraph *digraph, px_arena *arena)
{
    double *flows = PX_NEW(arena, double, digraph->scenario_count * digraph->arc_count);
    return (px_routing){flows, INFINITY};
}

void px_routing_copy(const px_digraph *digraph, px_routing *to, const px_routing *from)
{
    memmove(to->flows, from->flows, digraph->scenario_count * digraph->arc_count * sizeof(double));
    to->cost = from->cost;
}

bool px_routing_keep(const px_digraph *digraph, px_routing *best, const px_routing *offer)
{
    if (!(offer->cost < best->cost))
        return false;
    px_routing_copy(digraph, best, offer);
    return true;
}

/* Few arcs carry flow, so they are listed first, a batch at a time, by a loop without branches. */
typedef struct {
    size_t count, end;
    uint32_t arcs[256];
} batch;

/* Lists the next arcs with flow in any of so many scenarios. False once all have been listed. */
static bool list_used(const px_digraph *digraph, const double *flows, size_t scenarios, batch *b)
{
    const size_t first = b->end, arcs = digraph->arc_count;
    const size_t length = px_min(PX_LENGTH(b->arcs), arcs - first);
    uint64_t bits[PX_LENGTH(b->arcs)];
    memcpy(bits, flows + first, length * sizeof *bits);
    for (size_t scenario = 1; scenario < scenarios; scenario++) {
        for (size_t i = 0; i < length; i++)
            bits[i] |= flows[scenario * arcs + first + i] > 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        b->arcs[count] = (uint32_t)(first + i);
        count += bits[i] << 1 != 0; /* without the sign, as -0 is no flow */
    }
    b->count = count;
    b->end += length;
    return length > 0;
}

double px_haulage(const px_digraph *digraph, const double *flows)
{
    px_sum cost = {0};
    for (batch used = {0}; list_used(digraph, flows, 1, &used);) {
        for (size_t i = 0; i < used.count; i++)
            px_sum_add(&cost, digraph->costs[used.arcs[i]] * flows[used.arcs[i]]);
    }
    return px_sum_total(cost);
}

double px_routing_cost(const px_digraph *digraph, const double *flows)
{
    px_sum cost = {-INFINITY, 0};
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++)
        cost.rounded =
            fmax(cost.rounded, px_haulage(digraph, flows + scenario * digraph->arc_count));
    for (batch used = {0}; list_used(digraph, flows, digraph->scenario_count, &used);) {
        for (size_t i = 0; i < used.count; i++)
            px_sum_add(&cost, digraph->fees[used.arcs[i]]);
    }
    return px_sum_total(cost);
}

static bool check_scenario(const px_digraph *digraph, size_t scenario, const double *flows,
                           px_sum *outflows, px_error *error)
{
    const double *capacities = px_capacities_in(digraph, scenario);
    const double *supplies = px_supplies_in(digraph, scenario);
    memset(outflows, 0, digraph->node_count * sizeof *outflows);
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        const double flow = flows[arc];
        if (flow == 0)
            continue;
        if (!(flow > 0 && flow <= capacities[arc] && flow == floor(flow)))
            return px_fail(error, "arc %zu cannot carry a flow of %.17g", arc + 1, flow);
        px_sum_add(&outflows[digraph->tails[arc]], flow);
        px_sum_add(&outflows[digraph->heads[arc]], -flow);
    }
    for (size_t node = 0; node < digraph->node_count; node++) {
        if (px_sum_total(outflows[node]) != supplies[node])
            return px_fail(error, "the flows at node %zu do not balance", node + 1);
    }
    return true;
}

bool px_routing_check(const px_digraph *digraph, const double *flows, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    px_sum *outflows = PX_NEW(&arena, px_sum, digraph->node_count);
    if (!px_arena_check(&arena, error))
        return false;
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        if (!check_scenario(digraph, scenario, flows + scenario * digraph->arc_count, outflows,
                            error))
            return false;
    }
    return true;
}
