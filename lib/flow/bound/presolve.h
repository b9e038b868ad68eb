/* What can be told of a digraph's best routings before any search. */
#ifndef PX_FLOW_BOUND_PRESOLVE_H
#define PX_FLOW_BOUND_PRESOLVE_H

#include "flow/core/routing.h"

/*
 * Capacities, scenario by scenario, that still admit `start` and some optimal routing. The arena
 * holds them, and remembers a failure.
 */
double *px_tighten_capacities(const px_digraph *digraph, const px_routing *start, px_arena *arena);

/* The greatest decimal number of which every fee and cost is a multiple; or 0 if there is none. */
double px_cost_unit(const px_digraph *digraph);

#endif
