/*
 * Two routings differ by flow round cycles, and no cycle leaves its biconnected block of the arcs
 * on which they differ. So each block can be taken from either routing, whichever is the cheaper.
 */
#ifndef PX_FLOW_SEARCH_MERGER_H
#define PX_FLOW_SEARCH_MERGER_H

#include "flow/core/routing.h"

typedef struct px_merger px_merger;

/* The arena owns it, and remembers a failure. */
px_merger *px_merger_take(const px_digraph *digraph, px_arena *arena);

/*
 * Gives our flows each block of theirs that costs no more. If the digraph is part of a larger one,
 * `elsewhere` has each scenario's haulage in the rest of that; else it is NULL.
 */
void px_merge(px_merger *merger, double *ours, const double *theirs, const double *elsewhere);

/* The same for whole routings: makes `blend` a merged copy of ours, and costs it. */
void px_blend(px_merger *merger, px_routing *blend, const px_routing *ours,
              const px_routing *theirs);

#endif
