/*
 * How many threads should share a batch. They meet twice in each, so a team can be far slower than
 * one thread: if batches are small, or other processes want the cores. Only the clock can tell. So
 * work is done in short stints, and now and then one tries twice or half as many threads.
 */
#ifndef PX_LEARN_MLP_ENGINE_TEAM_H
#define PX_LEARN_MLP_ENGINE_TEAM_H

#include "base/base.h"

/* Start with a zeroed one. */
typedef struct {
    size_t size, rival;   /* in threads; the rival is 0 unless it is on trial */
    bool grew;            /* the last rival was the larger */
    double pace;          /* seconds a batch, in the last stint that was no trial */
    double seconds, rest; /* since the last trial, and from that until the next */
    size_t batches;       /* in those seconds */
} px_team;

typedef struct {
    size_t threads, batches;
} px_stint;

px_stint px_team_plan(px_team *team, size_t most_threads);

/* Takes the time of the stint that was planned, which may have had fewer batches. */
void px_team_record(px_team *team, size_t batches, double seconds);

#endif
