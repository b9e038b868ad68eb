/* The nearest neighbours as a learner. */
#ifndef PX_LEARN_KNN_LEARNER_H
#define PX_LEARN_KNN_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_knn_learner;

#endif
