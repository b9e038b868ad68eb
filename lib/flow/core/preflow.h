/* Balances flows by pushing and relabelling: blind to costs, but quick on digraphs of any shape. */
#ifndef PX_FLOW_CORE_PREFLOW_H
#define PX_FLOW_CORE_PREFLOW_H

#include "flow/core/digraph.h"

typedef struct {
    const px_digraph *digraph;
    const double *capacities;
    double *flows;
    double *excesses; /* what the nodes have yet to send on; negative for what they lack */

    px_incidence in, out;
    uint32_t *heights; /* at most the distance to a node that lacks; the node count if none is */
    uint32_t *cursors; /* into each node's arcs: those before it lead no lower */
    uint32_t *queue;   /* a ring, of the nodes that have an excess and a way on */
    size_t front, waiting;
    size_t staleness; /* the effort since the heights were exact */
    px_arena arena;
} px_preflow;

/* Starts a zeroed preflow on one scenario's `flows`, which must fit, and which it changes. */
PX_MUST_USE bool px_preflow_start(px_preflow *preflow, const px_digraph *digraph, size_t scenario,
                                  double *flows, px_error *error);

/* Looks at about `effort` arcs. True once no excess can reach a node that lacks. */
bool px_preflow_advance(px_preflow *preflow, size_t effort);

void px_preflow_free(px_preflow *preflow);

#endif
