/* Applies a model that has been loaded to rows that are made to fit it. */
#ifndef PX_TESTS_APPLY_H
#define PX_TESTS_APPLY_H

#include "learn/model.h"

/* Appends the results of every wish that the model grants. The seed chooses the rows. */
void apply_model(px_model *model, uint64_t seed, px_text *results);

#endif
