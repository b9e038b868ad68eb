/*
 * From a user's network to the solvers' digraph, and a first routing through it. Amounts are scaled
 * to whole units, so that flows are exact and rounding never opens an arc.
 */
#ifndef PX_FLOW_NETWORK_REDUCE_H
#define PX_FLOW_NETWORK_REDUCE_H

#include "base/monitor.h"
#include "flow/core/routing.h"
#include "flow/network/network.h"

/*
 * The digraph starts with the network's own nodes and arcs. One more node, the root, balances it:
 * free arcs take each source's surplus there, and arcs from there make up any shortage at its cost.
 * A routing costs the same in both, but for the network's constant.
 */
typedef struct {
    px_digraph digraph;
    int places;   /* one of the network's units is ten to this power of the digraph's */
    double slack; /* in the network's units: how far rounding may have moved an amount */
} px_reduced;

/*
 * Fails if the cost has no lower limit, or the amounts range too widely to be added exactly; or
 * with PX_INFEASIBLE if the monitor stops it.
 */
PX_MUST_USE bool px_reduce_network(px_reduced *reduction, const px_network *network,
                                   const px_monitor *monitor, px_error *error);

/*
 * Makes a feasible routing, or fails with PX_INFEASIBLE and names nodes that cannot be served. If
 * the monitor stops it first, it succeeds and leaves no routing.
 */
PX_MUST_USE bool px_first_routing(const px_reduced *reduction, const px_network *network,
                                  const px_monitor *monitor, px_routing *routing, px_error *error);

/*
 * Makes a routing of flows that are whole but need not fit; `misfit` says by how many units. It
 * leaves no routing if there is none, or if the monitor stops it.
 */
PX_MUST_USE bool px_repair_routing(const px_digraph *digraph, const px_monitor *monitor,
                                   px_routing *routing, double *misfit, px_error *error);

void px_reduced_free(px_reduced *reduction);

#endif
