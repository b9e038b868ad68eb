/* The best networks so far: distinct in their scores, unbeaten, and in the order of those. */
#ifndef PX_LEARN_MLP_METHOD_PODIUM_H
#define PX_LEARN_MLP_METHOD_PODIUM_H

#include "learn/mlp/method/course.h"

/* Set `course` in a zeroed one. It has room for the population. */
typedef struct {
    const px_course *course;
    float *networks;
    px_matrix scores; /* a row for each */
    size_t idle;      /* offers since the last that brought anything better */
    px_arena arena;
} px_podium;

/* Newcomers win ties, as they have been trained for longer. Those with NaN scores never enter. */
PX_MUST_USE bool px_podium_offer(px_podium *podium, const float *networks, const px_matrix *scores,
                                 px_error *error);

/* Measures the networks on the rows that judge, and offers them. */
PX_MUST_USE bool px_podium_try(px_podium *podium, const float *networks, size_t count,
                               px_error *error);

/* Fills in the front's networks, criteria and favourite. It fails if there are none. */
PX_MUST_USE bool px_podium_award(const px_podium *podium, px_mlp_front *front, px_error *error);

void px_podium_free(px_podium *podium);

#endif
