/* Shares out a batch of queries: sketches them, asks the device, and forms parties for threads. */
#ifndef PX_COMPUTE_NEAREST_BATCH_H
#define PX_COMPUTE_NEAREST_BATCH_H

#include "compute/nearest/floors.h"

/* `device` may be NULL. Without queries, each of the tree's rows looks among the others. */
PX_MUST_USE bool px_search_batch(const px_tree *tree, px_floors *device, const px_raw_rows *queries,
                                 const px_neighbors *found, px_error *error);

#endif
