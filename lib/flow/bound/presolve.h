/* What can be told of a digraph's best routings before any search. */
#ifndef PX_FLOW_BOUND_PRESOLVE_H
#define PX_FLOW_BOUND_PRESOLVE_H

#include "flow/bound/subproblem.h"
#include "flow/core/routing.h"

/*
 * Capacities, scenario by scenario, that still admit `start` and some optimal routing. The arena
 * holds them, and remembers a failure.
 */
double *px_tighten_capacities(const px_digraph *digraph, const px_routing *start, px_arena *arena);

/* The most that flows could earn on arcs of negative cost, as a cost, and rounded down. */
double px_least_haulage(const px_subproblem *subproblem);

/*
 * What the fees and the positive costs come to at least, since each demand needs an arc in and
 * each supply an arc out. It overwrites `charges`, which has room for the nodes.
 */
double px_least_outlay(const px_subproblem *subproblem, double *charges);

/* The greatest decimal number of which every fee and cost is a multiple; or 0 if there is none. */
double px_cost_unit(const px_digraph *digraph);

bool px_costs_are_whole(const px_digraph *digraph);

#endif
