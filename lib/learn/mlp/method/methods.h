/* The ways to train. Each takes a course that has started, and fills the podium and journal. */
#ifndef PX_LEARN_MLP_METHOD_METHODS_H
#define PX_LEARN_MLP_METHOD_METHODS_H

#include "learn/mlp/method/journal.h"

PX_MUST_USE bool px_train_by_gradient(px_podium *podium, px_journal *journal, px_error *error);

/* With the settings' method: evolution alone, or the hybrid. */
PX_MUST_USE bool px_train_by_evolution(px_podium *podium, px_journal *journal, px_error *error);

/* How many of the hybrid's networks are trained from the start. */
static inline size_t px_founder_count(const px_mlp_settings *settings)
{
    return px_aims_lie_far_apart(settings) ? settings->population : 1;
}

/* The rate when so many of all the rounds are done: it falls evenly to 0. */
static inline double px_falling_rate(double rate, size_t done, size_t rounds)
{
    return rate * (double)(rounds - done) / (double)rounds;
}

#endif
