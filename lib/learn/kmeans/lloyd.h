/*
 * Lloyd's iteration. Bounds, as Hamerly's or for groups of centres as Ding's, spare the rows that
 * cannot change their cluster; and only those that do change the sums of the centres. Ranks add
 * up their changes and their counts, once in each iteration.
 */
#ifndef PX_LEARN_KMEANS_LLOYD_H
#define PX_LEARN_KMEANS_LLOYD_H

#include "learn/kmeans/space.h"

typedef struct {
    double inertia; /* in the centring's unit */
    size_t iterations;
    bool converged;
} px_lloyd_end;

/* Moves the centres up to `limit` times, and labels each row with the nearest of the last. */
PX_MUST_USE bool px_lloyd(const px_kmeans_space *space, const double *weights, size_t limit,
                          px_centres *centres, uint32_t *labels, px_lloyd_end *end,
                          px_error *error);

#endif
