/* The choices that the user has left open. */
#ifndef PX_LEARN_MLP_METHOD_DEFAULTS_H
#define PX_LEARN_MLP_METHOD_DEFAULTS_H

#include "learn/mlp/method/course.h"

/*
 * `settings` are the course's, which is planned. It refuses a population of too many weights, and
 * then may train a network on trial.
 */
PX_MUST_USE bool px_fill_in_defaults(px_mlp_settings *settings, const px_course *course,
                                     px_compute *compute, px_error *error);

#endif
