/* Finds cuts that a relaxed solution breaks, by growing a set greedily from each node. */
#ifndef PX_FLOW_BOUND_SEPARATOR_H
#define PX_FLOW_BOUND_SEPARATOR_H

#include "flow/bound/ascent.h"

/* It keeps nothing between tasks, so the scenarios can share it. */
typedef struct px_separator px_separator;

px_separator *px_separator_new(const px_digraph *digraph, px_error *error);

/* Adds at most one cut of each kind for each supply and demand, of up to `most_size` nodes. */
bool px_separate(px_separator *separator, const px_ascent *ascent, size_t most_size, px_cuts *pool,
                 px_meter *meter);

void px_separator_free(px_separator *separator);

#endif
