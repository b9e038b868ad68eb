/*
 * The parts of a step of Adam. Threads that share a batch first divide its examples, and then the
 * rows of its weights: so every sum is one thread's, in one order, however many there are.
 */
#ifndef PX_LEARN_MLP_ENGINE_LESSON_H
#define PX_LEARN_MLP_ENGINE_LESSON_H

#include "learn/mlp/engine/state.h"

#include <omp.h>

typedef struct {
    const px_desk *desk;
    const px_pupil *pupil;
    const px_epoch *epoch;
    size_t batches;
} px_lesson;

/* Which of a team's threads this is. */
typedef struct {
    size_t index, count;
} px_teammate;

static inline px_teammate px_this_teammate(void)
{
    return (px_teammate){(size_t)omp_get_thread_num(), (size_t)omp_get_num_threads()};
}

static inline void px_meet(px_teammate who)
{
    if (who.count > 1) {
#pragma omp barrier
    }
}

/* For a stretch of the epoch's examples, each of which has that share in the objective. */
void px_find_deltas(const px_lesson *l, px_stretch batch, float share, px_teammate who);

px_adam px_adam_for(const px_lesson *l, size_t batch, size_t examples);

/* This thread's rows, which may be none, of the layer that has that `start` in the network. */
px_stretch px_own_layer_rows(const px_lesson *l, size_t layer, size_t start, px_teammate who);

#endif
