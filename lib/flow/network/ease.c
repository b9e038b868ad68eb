#include "flow/core/simplex.h"
#include "flow/network/answer.h"

#include <math.h>

/* Efforts: between two looks at the monitor, and before it is heeded, in all and for each arc. */
enum { STRIDE = 1 << 20, GRACE = 1 << 24, GRACE_AN_ARC = 32 };

/* Few arcs are open, so they make a digraph of their own. */
static bool keep_usable(px_digraph *usable, uint32_t *origins, const px_digraph *digraph,
                        const double *flows, px_error *error)
{
    *usable = (px_digraph){.node_count = digraph->node_count, .scenario_count = 1};
    for (uint32_t arc = 0; arc < digraph->arc_count; arc++)
        if (px_is_paid_for(digraph, flows, arc))
            origins[usable->arc_count++] = arc;
    if (!px_digraph_allocate(usable, error))
        return false;
    for (size_t arc = 0; arc < usable->arc_count; arc++) {
        usable->tails[arc] = digraph->tails[origins[arc]];
        usable->heads[arc] = digraph->heads[origins[arc]];
        usable->costs[arc] = digraph->costs[origins[arc]];
    }
    return true;
}

/* The search has as a rule used up the time, so only unusually long work is stopped. */
static bool minimise(px_simplex *simplex, uint64_t grace, const px_monitor *monitor)
{
    while (!px_simplex_improve(simplex, STRIDE)) {
        if (px_simplex_effort(simplex) > grace &&
            !px_progress(monitor, NAN, "looking for each scenario's cheapest flows"))
            return false;
    }
    return true;
}

bool px_ease_scenarios(const px_digraph *digraph, const px_monitor *monitor, px_routing *routing,
                       px_error *error)
{
    if (digraph->scenario_count == 1)
        return true;
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_digraph) usable = {0};
    uint32_t *origins = PX_NEW(&arena, uint32_t, digraph->arc_count);
    double *eased = PX_NEW(&arena, double, digraph->arc_count);
    if (!px_arena_check(&arena, error) ||
        !keep_usable(&usable, origins, digraph, routing->flows, error))
        return false;
    PX_AUTO_POINTER(px_simplex) simplex = px_simplex_new(&usable, error);
    if (!simplex)
        return false;

    uint64_t grace = GRACE;
    size_t unfinished = 0;
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        double *flows = routing->flows + scenario * digraph->arc_count;
        for (size_t arc = 0; arc < usable.arc_count; arc++) {
            usable.capacities[arc] = px_capacities_in(digraph, scenario)[origins[arc]];
            eased[arc] = flows[origins[arc]];
        }
        px_simplex_load(simplex, usable.capacities, eased);
        px_simplex_price(simplex, usable.costs);
        grace += GRACE_AN_ARC * (usable.arc_count + usable.node_count);
        unfinished += !minimise(simplex, grace, monitor);
        for (size_t arc = 0; arc < usable.arc_count; arc++)
            flows[origins[arc]] = eased[arc];
    }
    if (unfinished > 0)
        px_tell(monitor, PX_NOTE,
                "stopped early: %zu scenario%s may have cheaper flows on these arcs", unfinished,
                px_plural(unfinished));
    routing->cost = px_routing_cost(digraph, routing->flows);
    return true;
}
