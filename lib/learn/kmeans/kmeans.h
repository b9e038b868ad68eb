/* k-means: the best of several runs of Lloyd's iteration. */
#ifndef PX_LEARN_KMEANS_KMEANS_H
#define PX_LEARN_KMEANS_KMEANS_H

#include "compute/compute.h"
#include "learn/data/dataset.h"

typedef struct {
    size_t clusters, restarts, iterations;
    const double *first_centres; /* or NULL to draw them */
    uint64_t seed;
} px_kmeans_wish;

typedef struct {
    px_matrix centres; /* in the features' own units; if drawn, in the order of their first rows */
    uint64_t *sizes;
    double inertia;
    size_t iterations;
    bool converged;
} px_kmeans;

/* Fills in a zeroed one. Collective, if the rows are shared out. */
PX_MUST_USE bool px_kmeans_fit(px_kmeans *kmeans, const px_dataset *dataset, px_kmeans_wish wish,
                               px_compute *compute, px_error *error);

void px_kmeans_free(px_kmeans *kmeans);

#endif
