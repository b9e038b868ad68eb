/* Tells whether gradient steps have gone astray. */
#ifndef PX_LEARN_MLP_METHOD_HEALTH_H
#define PX_LEARN_MLP_METHOD_HEALTH_H

#include "learn/mlp/method/course.h"

/* The weighted mean of the losses that a lesson has received. */
PX_MUST_USE bool px_lesson_loss(const px_course *course, const px_epoch *lesson, double *loss,
                                px_error *error);

/* False, with advice. */
bool px_fail_diverged(const px_course *course, const char *symptom, px_error *error);

/*
 * Fails if a trained network has huge weights, or does far worse than an untrained one on some
 * examples of its last lesson; or if it knows nothing, after a `peak` of the loss that was far
 * worse.
 */
PX_MUST_USE bool px_check_health(const px_course *course, const float *network,
                                 const px_epoch *lesson, double peak, px_error *error);

/* Finds whether the network gives all the training rows the same answer. */
PX_MUST_USE bool px_find_blindness(const px_course *course, const float *network, bool *blind,
                                   px_error *error);

#endif
