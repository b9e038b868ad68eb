/* Measures networks by the criteria, in every scenario. */
#ifndef PX_LEARN_MLP_METHOD_EXAM_H
#define PX_LEARN_MLP_METHOD_EXAM_H

#include "learn/mlp/method/course.h"

/*
 * Makes `scores` those of mcou/scores.h, on the jury's rows, with NaN where the arithmetic has
 * overflowed. Each network runs once over the scenarios, a block of examples at a time.
 */
PX_MUST_USE bool px_examine(const px_course *course, const px_jury *jury, const float *networks,
                            size_t count, px_matrix *scores, px_error *error);

#endif
