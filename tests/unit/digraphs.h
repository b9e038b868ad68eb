/* Small random digraphs, and slow, obvious answers for them. */
#ifndef PX_TESTS_DIGRAPHS_H
#define PX_TESTS_DIGRAPHS_H

#include "flow/core/routing.h"
#include "unit.h"

/*
 * Fills in a digraph that has its counts, with loops, parallel arcs, ties, free arcs and negative
 * costs, all in whole numbers. Returns a feasible routing, which the digraph's arena holds.
 */
px_routing draw_digraph(px_digraph *digraph, px_random *random);

/* Cancels negative cycles in one scenario's flows until there is none, and returns their price. */
double cancel_cycles(const px_digraph *digraph, const double *capacities, const double *prices,
                     double *flows);

/* The least cost of a routing, by trying every set of the arcs that have fees. */
double enumerate_designs(const px_digraph *digraph, const px_routing *feasible);

#endif
