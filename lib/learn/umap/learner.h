/* UMAP as a learner. umap-train(1) describes its rows of a model. */
#ifndef PX_LEARN_UMAP_LEARNER_H
#define PX_LEARN_UMAP_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_umap_learner;

#endif
