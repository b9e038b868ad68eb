/* What the launcher has done with this process, and what it shares with others on its host. */
#ifndef PX_CLUSTER_LAUNCH_H
#define PX_CLUSTER_LAUNCH_H

#include "cluster/cluster.h"

/* As the environment has it, without MPI. The count is PX_NONE if a launcher does not tell. */
typedef struct {
    size_t rank, count;
} px_launch_place;
px_launch_place px_launch_place_here(void);

typedef struct {
    size_t position;  /* among the ranks on this host, from 0 */
    size_t count;     /* of them */
    size_t cores;     /* this rank's part of those that it may use; at least 1 */
    size_t all_cores; /* for when the other ranks are idle */
} px_host_share;

/*
 * Collective. With `wants_threads`, a rank is first freed from the single core to which mpirun
 * binds it by default in a small job.
 */
PX_MUST_USE bool px_share_host(px_cluster *cluster, bool wants_threads, px_host_share *share,
                               px_error *error);

#endif
