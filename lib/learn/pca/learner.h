/* Principal components as a learner. */
#ifndef PX_LEARN_PCA_LEARNER_H
#define PX_LEARN_PCA_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_pca_learner;

#endif
