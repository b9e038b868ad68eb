/* Cycles of negative cost, which make it worth carrying more than the demand. */
#ifndef PX_FLOW_NETWORK_CYCLES_H
#define PX_FLOW_NETWORK_CYCLES_H

#include "base/monitor.h"
#include "flow/core/digraph.h"
#include "flow/network/network.h"

/*
 * Finds a capacity such that every cycle that pays has an arc no wider: 0 if none pays. Fails, and
 * names the cycle, if one has no limit; or with PX_INFEASIBLE if the monitor stops it. The digraph
 * needs only its tails and heads.
 */
PX_MUST_USE bool px_widest_paying_cycle(const px_network *network, const px_digraph *digraph,
                                        const px_monitor *monitor, double *width, px_error *error);

#endif
