/*
 * A network as the solvers see it: balanced, finite and in whole units. Amounts are doubles that
 * hold whole numbers, small enough that no sum of them is rounded.
 */
#ifndef PX_FLOW_CORE_DIGRAPH_H
#define PX_FLOW_CORE_DIGRAPH_H

#include "base/memory.h"

/* So that twice an arc's number, or the nodes and arcs together, fit in 32 bits. */
enum { PX_MOST_ARCS = 1 << 30, PX_MOST_DIGRAPH_NODES = 1 << 29 };

/* Arcs may be parallel, and may be loops. */
typedef struct {
    size_t node_count, arc_count;
    size_t scenario_count; /* at least 1 */
    uint32_t *tails, *heads;
    double *fees;       /* never negative; due once if the arc carries flow in any scenario */
    double *costs;      /* of a unit; of either sign */
    double *capacities; /* scenario by scenario */
    double *supplies;   /* the same. Demand is negative, and each scenario's add up to 0 */
    px_arena arena;
} px_digraph;

/* Gives a digraph that has its three counts zeroed arrays. */
PX_MUST_USE bool px_digraph_allocate(px_digraph *digraph, px_error *error);
void px_digraph_free(px_digraph *digraph);

static inline const double *px_capacities_in(const px_digraph *digraph, size_t scenario)
{
    return digraph->capacities + scenario * digraph->arc_count;
}

static inline const double *px_supplies_in(const px_digraph *digraph, size_t scenario)
{
    return digraph->supplies + scenario * digraph->node_count;
}

/* The arcs at node v are arcs[starts[v]] up to arcs[starts[v + 1]], in their own order. */
typedef struct {
    uint32_t *starts, *arcs;
} px_incidence;

/* `ends` is the tails or the heads. The arena remembers a failure. */
px_incidence px_group_arcs(const px_digraph *digraph, const uint32_t *ends, px_arena *arena);

#endif
