/* Takes a party of queries through the tree together, so that a leaf is loaded once for many. */
#ifndef PX_COMPUTE_NEAREST_SEARCH_H
#define PX_COMPUTE_NEAREST_SEARCH_H

#include "compute/nearest/shortlist.h"
#include "compute/nearest/tree.h"

typedef struct {
    const float *sketch; /* padded with zeros to whole strips */
    const float *floors; /* from a device: the least half - product in each leaf; or NULL */
    double radius;
    px_probe probe;
    px_shortlist list;
    uint32_t own_row; /* which is not its neighbour; or PX_NO_ROW */

    double half;
    float reach, bar; /* for a box's squared gap, and for half - product */
} px_seeker;

/* Fills their shortlists, and shuffles the party. `scratch` has room for a row. */
void px_search(const px_tree *tree, px_seeker **members, size_t count, double *scratch);

#endif
