/* Which rows are held out for validation: the same share of each class of each group. */
#ifndef PX_LEARN_MLP_METHOD_HOLDOUT_H
#define PX_LEARN_MLP_METHOD_HOLDOUT_H

#include "learn/mlp/method/course.h"

enum { PX_TRAINED, PX_HELD };

/* `groups` lists this rank's rows, and `hands` gets the part of each. Neither part stays empty. */
PX_MUST_USE bool px_hold_out(const px_course *course, const px_buckets *groups, uint32_t *hands,
                             px_error *error);

#endif
