/* Cycles of negative cost, which make it worth carrying more than the demand. */
#ifndef PX_FLOW_NETWORK_CYCLES_H
#define PX_FLOW_NETWORK_CYCLES_H

#include "flow/core/digraph.h"
#include "flow/network/network.h"

/*
 * Finds a capacity such that every cycle that pays has an arc no wider: 0 if none pays. Fails, and
 * names the cycle, if one has no limit. The digraph needs only its tails and heads.
 */
PX_MUST_USE bool px_widest_paying_cycle(const px_network *network, const px_digraph *digraph,
                                        double *width, px_error *error);

#endif
