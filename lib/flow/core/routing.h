/* A solution: what each arc of a digraph carries in each scenario. */
#ifndef PX_FLOW_CORE_ROUTING_H
#define PX_FLOW_CORE_ROUTING_H

#include "flow/core/digraph.h"

typedef struct {
    double *flows; /* scenario by scenario */
    double cost;   /* the fees, and the dearest scenario's cost of flow; INFINITY for no routing */
} px_routing;

/* No routing yet, but room for one. The arena remembers a failure. */
px_routing px_routing_take(const px_digraph *digraph, px_arena *arena);

void px_routing_copy(const px_digraph *digraph, px_routing *to, const px_routing *from);

/* Copies a routing if it is the cheaper, and says whether it was. */
bool px_routing_keep(const px_digraph *digraph, px_routing *best, const px_routing *offer);

static inline bool px_is_open(const px_digraph *digraph, const double *flows, size_t arc)
{
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        if (flows[scenario * digraph->arc_count + arc] > 0)
            return true;
    }
    return false;
}

/* Whether more flow on the arc would add no fee. */
static inline bool px_is_paid_for(const px_digraph *digraph, const double *flows, size_t arc)
{
    return digraph->fees[arc] == 0 || px_is_open(digraph, flows, arc);
}

/* What one scenario's flows cost, without the fees. */
double px_haulage(const px_digraph *digraph, const double *flows);

/* What the flows of all scenarios cost as a routing. */
double px_routing_cost(const px_digraph *digraph, const double *flows);

/* Fails unless the flows are whole, within their capacities and balanced. It trusts nothing. */
PX_MUST_USE bool px_routing_check(const px_digraph *digraph, const double *flows, px_error *error);

#endif
