/*
 * A sparse query may have columns beyond those of the rows, which are all 0 there. They change its
 * distances but not their order, so the search leaves them out and they are counted afterwards.
 */
#ifndef PX_COMPUTE_NEAREST_SURPLUS_H
#define PX_COMPUTE_NEAREST_SURPLUS_H

#include "compute/nearest/nearest.h"

/* Such columns have no scaling. */
void px_count_surplus(const px_raw_rows *rows, px_distance distance, const px_raw_rows *queries,
                      const px_neighbors *found);

#endif
