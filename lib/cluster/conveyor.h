/*
 * Streams tasks from the first rank to all, itself included, and their results back in order. Only
 * a few for each rank are under way, so memory does not grow with their number.
 */
#ifndef PX_CLUSTER_CONVEYOR_H
#define PX_CLUSTER_CONVEYOR_H

#include "cluster/cluster.h"

/* The texts to be filled in are empty, and are checked afterwards. */
typedef struct {
    /*
     * The first rank calls these two on a thread of their own, so that no rank waits for its work.
     * The next task is for `rank`, and is left empty at the end. A failure to make one is reported
     * once the results before it have been taken.
     */
    bool (*make)(void *context, size_t rank, px_text *task, px_error *error);
    bool (*take)(void *context, px_span result, px_error *error);
    void *context;
} px_conveyor_ends;

/* Runs on the caller's thread, with the rank's tasks in order. A failure ends all at once. */
typedef struct {
    bool (*work)(void *context, px_span task, px_text *result, px_error *error);
    void *context;
} px_conveyor_worker;

/* Collective, for a cluster that is not NULL. The ends count on the first rank only. */
PX_MUST_USE bool px_convey(px_cluster *cluster, px_conveyor_ends ends, px_conveyor_worker worker,
                           px_error *error);

#endif
