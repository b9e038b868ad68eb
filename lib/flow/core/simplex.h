/*
 * The network simplex method. It moves flow round cycles and does nothing else, so it starts from
 * any flows within their capacities, keeps every node's balance, and may be stopped at any time.
 */
#ifndef PX_FLOW_CORE_SIMPLEX_H
#define PX_FLOW_CORE_SIMPLEX_H

#include "flow/core/digraph.h"

typedef struct px_simplex px_simplex;

/*
 * It uses only the counts, tails and heads of the digraph, which must outlive it. They may change
 * before a load, so long as the counts never exceed those of now.
 */
px_simplex *px_simplex_new(const px_digraph *digraph, px_error *error);

/* Starts from one scenario's flows, which it will change in place. Both arrays must last. */
void px_simplex_load(px_simplex *simplex, const double *capacities, double *flows);

/* Sets the finite price of a unit on each arc: after every load, and whenever they change. */
void px_simplex_price(px_simplex *simplex, const double *prices);

/*
 * Lowers the flows' price until it is least, and returns true; or returns false when it has looked
 * at about `effort` arcs and nodes, and may be called again. SIZE_MAX is no limit.
 */
bool px_simplex_improve(px_simplex *simplex, size_t effort);

/* At the least price, price + potential[tail] - potential[head] is 0 between an arc's bounds. */
const double *px_simplex_potentials(const px_simplex *simplex);

/* How many arcs and nodes it has looked at in its life: a clock that all machines agree on. */
uint64_t px_simplex_effort(const px_simplex *simplex);

void px_simplex_free(px_simplex *simplex);
PX_DEFINE_AUTO_POINTER(px_simplex)

#endif
