/* The parts of a search by branch and bound that are still to be explored. */
#ifndef PX_FLOW_BOUND_BRANCHING_H
#define PX_FLOW_BOUND_BRANCHING_H

#include "flow/bound/subproblem.h"

/* A node of the tree, and the decision that made it. */
typedef struct {
    double bound;
    size_t choice; /* PX_NONE at the root */
    bool opens;
    double distance; /* of the decision from the parent's relaxed opening */
} px_branch_point;

/* The rises of the bound that one decision has brought, each for a distance of 1. */
typedef struct {
    double sum, count;
} px_rise_tally;

/* A choice is an arc with a fee. */
typedef struct {
    uint32_t *arcs; /* of the choices */
    size_t choice_count;
    px_rise_tally (*records)[2]; /* by choice, for closing and for opening */

    px_branch_point *nodes; /* a stack */
    uint8_t *decisions;     /* of the choices, node by node */
    size_t count, node_room, decision_room;
    uint64_t pops;
    px_arena arena;
} px_branching;

/* Starts a zeroed tree, without nodes. */
PX_MUST_USE bool px_branching_start(px_branching *tree, const px_digraph *digraph, px_error *error);

/* Adds both children of the node that has these decisions of the arcs. */
PX_MUST_USE bool px_branching_split(px_branching *tree, const uint8_t *decisions, double bound,
                                    size_t choice, double opening, px_error *error);

/* Takes out a node whose bound is below the cutoff and sets its decisions, if there is one. */
bool px_branching_pop(px_branching *tree, double cutoff, px_branch_point *node, uint8_t *decisions,
                      px_meter *meter);

/* INFINITY if there are no nodes. */
double px_branching_least_bound(const px_branching *tree);

/* Learns from the bound that a node turned out to have. */
void px_branching_learn(px_branching *tree, const px_branch_point *node, double bound);

/* The partly open choice that should raise the bound best on both sides; or PX_NONE. */
size_t px_branching_choose(const px_branching *tree, const double *fees, const uint8_t *decisions,
                           const double *openings);

void px_branching_free(px_branching *tree);

#endif
