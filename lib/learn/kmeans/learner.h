/* k-means as a learner. */
#ifndef PX_LEARN_KMEANS_LEARNER_H
#define PX_LEARN_KMEANS_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_kmeans_learner;

#endif
