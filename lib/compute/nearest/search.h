/* Takes a party of queries through the tree together, so that a leaf is loaded once for many. */
#ifndef PX_COMPUTE_NEAREST_SEARCH_H
#define PX_COMPUTE_NEAREST_SEARCH_H

#include "compute/nearest/shortlist.h"
#include "compute/nearest/tree.h"

typedef struct {
    const float *sketch; /* padded with zeros to whole strips */
    const float *floors; /* from a device: see px_floors_find(); or NULL */
    double radius;
    px_probe probe;
    px_shortlist list;
    uint32_t own_row; /* which is not its neighbour; or PX_NO_ROW */
    float reach;      /* the search's own: px_sketch_reach() of the worst on the list */
} px_seeker;

/* A thread's room. */
typedef struct {
    double *row;
    float *gaps; /* PX_TILE padded sketches */
} px_search_room;

/* Fills their shortlists, and shuffles the party. */
void px_search(const px_tree *tree, px_seeker **members, size_t count, px_search_room room);

#endif
