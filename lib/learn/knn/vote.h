/* From a query's neighbours to its class or its estimate. */
#ifndef PX_LEARN_KNN_VOTE_H
#define PX_LEARN_KNN_VOTE_H

#include "learn/knn/knn.h"

/* Of the neighbours of one query, nearest first. */
double px_knn_estimate(const px_knn *knn, const px_neighbors *found);

/*
 * Returns the class with the most votes, or of several the first in sorted order. `tally` has a
 * zero for each class, and is left so. `shares`, unless it is NULL, gets each one's share.
 */
size_t px_knn_vote(const px_knn *knn, const px_names *classes, const px_neighbors *found,
                   long double *tally, double *shares);

#endif
