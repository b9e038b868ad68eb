/* The random forest as a learner. Its body is a px_forest. */
#ifndef PX_LEARN_FOREST_LEARNER_H
#define PX_LEARN_FOREST_LEARNER_H

#include "learn/learner.h"

extern const px_learner px_forest_learner;

/* Its rows of a model, which forest-train(1) describes. */
void px_forest_write_options(const px_model *model, px_model_writer *writer);
void px_forest_write(const px_model *model, px_model_writer *writer);
PX_MUST_USE bool px_forest_read(px_model *model, const px_model_file *file, px_error *error);

/* A table of a fitted forest's columns, the most important first. */
px_exporter px_forest_write_importance;

/* The numbers in the rows of its trees. */
size_t px_forest_size(const px_model *model);

#endif
