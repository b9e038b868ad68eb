/*
 * The other player of a minimax game. For each aim it spreads one unit of attention over the
 * scenarios, and after each lesson shifts it to those where the network did worst: group DRO, by
 * Sagawa and others. Its steps are relative and bounded, and the early ones fade, so that neither
 * the size of the losses nor a few unlucky rows can run away with it. The worst case thus becomes
 * weights of examples.
 */
#ifndef PX_LEARN_MLP_METHOD_ADVERSARY_H
#define PX_LEARN_MLP_METHOD_ADVERSARY_H

#include "learn/mlp/method/course.h"

/* What a lesson has shown of one scenario. */
typedef struct {
    double harm, mass; /* weighted sums over its examples: of their harm, and of 1 */
    double examples;
} px_finding;

/*
 * An adversary of one aim is an array of grudges, zeros at first: the logarithms of its attention
 * to each scenario, group by group. This makes `attention` the running sums within each group.
 */
void px_attend(const px_course *course, size_t aim, const float *grudges, float *attention);

/* Draws a perturbation by one group's running sums. `chance` is in [0, 1). */
size_t px_draw_perturbation(const float *attention, size_t count, double chance);

/* Fills in the findings of each scenario. */
PX_MUST_USE bool px_review(const px_course *course, size_t aim, const px_epoch *lesson,
                           px_finding *findings, px_error *error);

/* The worst mean harm among the findings. */
double px_worst_harm(const px_course *course, const px_finding *findings);

/* Shifts the attention after a lesson, before which there were so many `lessons`. */
void px_resent(const px_course *course, const px_finding *findings, size_t lessons, float *grudges);

#endif
