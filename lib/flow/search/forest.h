/*
 * One scenario's flows as a forest: every arc outside it is empty or full. Such an arc closes one
 * cycle, and a pivot pushes as much flow round that as it will take.
 */
#ifndef PX_FLOW_SEARCH_FOREST_H
#define PX_FLOW_SEARCH_FOREST_H

#include "base/random.h"
#include "flow/core/digraph.h"

/* The arrays are of the digraph's arcs, and must last while the forest is used. */
typedef struct {
    const double *fees, *capacities;
    double cost_weight; /* by which the digraph's unit costs are multiplied */
    double *flows;
} px_ground;

typedef struct px_flow_forest px_flow_forest;

/* The arena owns it, and remembers a failure. The digraph may shrink and change before a plant. */
px_flow_forest *px_flow_forest_take(const px_digraph *digraph, px_arena *arena);

/* Starts from any flows, and cancels their cycles. */
void px_flow_forest_plant(px_flow_forest *forest, px_ground ground);

/*
 * An empty arc of the forest may be charged a share of its fee. That makes it easier to open a way
 * through an idle node, which takes two arcs, and to undo a split of the flows into parts that
 * happen to balance.
 */
typedef struct {
    double temperature, idle_share;
} px_climate;

/*
 * Tries a pivot on each arc in turn, by Metropolis's rule, and returns how many it tried. It is
 * fastest if the arcs are grouped by their tails.
 */
size_t px_flow_forest_sweep(px_flow_forest *forest, px_climate climate, px_random *random);

#endif
