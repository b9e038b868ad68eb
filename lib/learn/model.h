/* The life of a model of any kind. Each function that makes one fills in a zeroed px_model. */
#ifndef PX_LEARN_MODEL_H
#define PX_LEARN_MODEL_H

#include "learn/learner.h"

/* The table of all learners, which ends with NULL. */
const px_learner *px_learner_at(size_t index);

/* Gives the model its learner, and an empty body. */
PX_MUST_USE bool px_model_start(px_model *model, const px_learner *learner, px_error *error);

/* Prepares a data set that has just been read, learns from it, and takes its encoding over. */
PX_MUST_USE bool px_model_fit(px_model *model, const px_learner *learner, const void *settings,
                              const px_training *training, px_dataset *dataset, px_compute *compute,
                              px_error *error);

/* For a model that was fitted, and not one that was loaded. */
PX_MUST_USE bool px_model_write(const px_model *model, px_output *output, px_error *error);

/* Reads one of ours, or one of LIBSVM's. "-" is standard input. Collective. */
PX_MUST_USE bool px_model_load(px_model *model, const char *path, px_cluster *cluster,
                               px_error *error);

void px_model_free(px_model *model);

#endif
