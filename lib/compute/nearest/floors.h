/* A device's share of the search: every query by every sketch, which shows the leaves to skip. */
#ifndef PX_COMPUTE_NEAREST_FLOORS_H
#define PX_COMPUTE_NEAREST_FLOORS_H

#include "compute/nearest/tree.h"

typedef struct px_floors px_floors;

/* Copies the leaves to the device. The tree must outlive the result. */
px_floors *px_floors_new(px_opencl *opencl, const px_tree *tree, px_error *error);

/* For each sketch and each leaf, a bound below half the squared gap to any sketch there. */
PX_MUST_USE bool px_floors_find(px_floors *floors, const px_sketches *sketches, size_t count,
                                float *results, px_error *error);

void px_floors_free(px_floors *floors);

#endif
