/* An answer in its user's units, checked against the network as it was read. */
#ifndef PX_FLOW_NETWORK_ANSWER_H
#define PX_FLOW_NETWORK_ANSWER_H

#include "flow/network/reduce.h"

typedef struct {
    double *flows; /* on the network's arcs, scenario by scenario */
    double *unmet; /* demand at its nodes, the same */
    double *costs; /* of each scenario */
    bool *is_open;
    size_t open_count;
    size_t worst; /* the dearest scenario */
    double cost;
    px_arena arena;
} px_answer;

/*
 * Only the dearest scenario counts for the cost, so a search may leave the others wasteful. This
 * gives each its cheapest flows on the arcs that are open or free, unless the monitor stops it.
 */
PX_MUST_USE bool px_ease_scenarios(const px_digraph *digraph, const px_monitor *monitor,
                                   px_routing *routing, px_error *error);

/* Fills in a zeroed answer. Fails unless it balances, fits, and costs what the routing claims. */
PX_MUST_USE bool px_answer_of(px_answer *answer, const px_network *network,
                              const px_reduced *reduction, const px_routing *routing,
                              px_error *error);

/* Tells of unmet demand, unused supply and the dearest scenario. */
void px_answer_remark(const px_answer *answer, const px_network *network,
                      const px_monitor *monitor);

void px_answer_free(px_answer *answer);

#endif
