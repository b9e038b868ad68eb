/*
 * The flight of a hybrid particle. It copies a district of its routing, anneals that, and keeps
 * each block of the change that is cheaper (merger.h). Particles that work in different places thus
 * add to each other's gains.
 */
#ifndef PX_FLOW_SEARCH_HYBRID_H
#define PX_FLOW_SEARCH_HYBRID_H

#include "base/random.h"
#include "flow/core/routing.h"

typedef struct px_hybrid px_hybrid;

px_hybrid *px_hybrid_new(const px_digraph *digraph, const px_routing *start, px_random random,
                         px_error *error);

/* Improves the best routing known, if it can, and returns how many it has evaluated. */
uint64_t px_hybrid_update(px_hybrid *hybrid, px_routing *best);

/* Gives `best` whatever is cheaper in another routing. */
void px_hybrid_learn(px_hybrid *hybrid, px_routing *best, const px_routing *other);

void px_hybrid_free(px_hybrid *hybrid);

#endif
