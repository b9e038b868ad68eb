/* The first centres. Both calls are collective, and take the rows of all ranks in their order. */
#ifndef PX_LEARN_KMEANS_SEEDING_H
#define PX_LEARN_KMEANS_SEEDING_H

#include "base/random.h"
#include "learn/kmeans/space.h"

/* Fails unless there are as many distinct rows as centres, whose values are lost. */
PX_MUST_USE bool px_check_distinct_rows(const px_kmeans_space *space, px_centres *centres,
                                        px_error *error);

/* Greedy k-means++ (Arthur and Vassilvitskii): each centre is the best of a few draws. */
PX_MUST_USE bool px_seed_centres(const px_kmeans_space *space, const double *weights,
                                 px_random random, px_centres *centres, px_error *error);

#endif
