/* The flight of Kennedy and Eberhart's binary particle, whose fitness is a min-cost flow. */
#ifndef PX_FLOW_SEARCH_BINARY_H
#define PX_FLOW_SEARCH_BINARY_H

#include "base/random.h"
#include "flow/core/routing.h"

typedef struct px_binary px_binary;

px_binary *px_binary_new(const px_digraph *digraph, const px_routing *start, px_random random,
                         px_error *error);

/*
 * Moves towards its own best routing and `best`, which it replaces if it finds a cheaper. Returns
 * how many it has evaluated: none, if a large digraph needs another call.
 */
uint64_t px_binary_update(px_binary *binary, px_routing *best);

void px_binary_free(px_binary *binary);

#endif
