/* A cluster is summed about one of its rows, so that being far out costs it no digit. */
#ifndef PX_LEARN_KMEANS_ANCHORS_H
#define PX_LEARN_KMEANS_ANCHORS_H

#include "learn/kmeans/space.h"

typedef struct {
    size_t count;
    double *values;     /* a row for each cluster */
    uint32_t *supports; /* where the rows are sparse: the columns in which each is not 0, */
    size_t *sizes;      /* and how many those are */
} px_anchors;

/* The arena remembers a failure. */
px_anchors px_anchors_new(size_t count, const px_kmeans_space *space, px_arena *arena);

/* Each is the first of the heaviest rows of its cluster, which is not empty. Collective. */
PX_MUST_USE bool px_choose_anchors(px_anchors *anchors, const px_kmeans_space *space,
                                   const double *weights, const uint32_t *labels, px_error *error);

/* sums += weight * (row - the cluster's anchor) */
static inline void px_add_about_anchor(const px_anchors *anchors, const px_kmeans_space *space,
                                       size_t row, size_t cluster, double weight, double *sums)
{
    const size_t start = cluster * space->columns;
    px_add_gap(&space->ruler, row, weight, anchors->values + start,
               anchors->supports ? anchors->supports + start : NULL, anchors->sizes[cluster], sums);
}

#endif
