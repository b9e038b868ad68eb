/* Multilayer perceptrons, as an entry of the learner table. */
#ifndef PX_LEARN_MLP_STORE_LEARNER_H
#define PX_LEARN_MLP_STORE_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_mlp_learner;

#endif
