/* Linear and logistic regression, as a learner. */
#ifndef PX_LEARN_GLM_STORE_LEARNER_H
#define PX_LEARN_GLM_STORE_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_glm_learner;

#endif
