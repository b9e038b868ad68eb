/*
 * How many threads should share a batch. They meet twice in each, so a team can be far slower than
 * one thread: if batches are small, or other processes want the cores. Only the clock can tell. So
 * work is done in short stints, and now and then one tries another number of threads.
 */
#ifndef PX_LEARN_MLP_ENGINE_TEAM_H
#define PX_LEARN_MLP_ENGINE_TEAM_H

#include "base/base.h"

#define PX_STINT_SECONDS 0.005

/* Start with a zeroed one. */
typedef struct {
    size_t size, rival;      /* in threads: the team, and the one that is tried next */
    double rest;             /* the seconds until then */
    double seconds, batches; /* of the stints since the last trial; the older count for less */
} px_team;

/* The threads for the next stint. */
size_t px_team_plan(px_team *team, size_t most_threads);

/* Takes what that stint achieved. */
void px_team_record(px_team *team, size_t batches, double seconds);

#endif
