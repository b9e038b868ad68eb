/*
 * The ranks of one job under mpirun. Wherever a cluster is taken, NULL stands for a process that
 * works alone, for which every call is trivial.
 *
 * A collective call must be made by every rank, in the same order, and by one thread at a time. A
 * rank that fails need not make it: it returns its error as usual, up to px_cluster_conclude(), and
 * whatever call the others wait in then fails too. So no failure leaves anyone waiting.
 */
#ifndef PX_CLUSTER_CLUSTER_H
#define PX_CLUSTER_CLUSTER_H

#include "base/text.h"

typedef struct px_cluster px_cluster;

/* Starts MPI, unless no launcher has started other ranks: then `*cluster` stays NULL. */
PX_MUST_USE bool px_cluster_join(px_cluster **cluster, px_error *error);

size_t px_own_rank(const px_cluster *cluster);
size_t px_rank_count(const px_cluster *cluster);

/* The first rank has standard input, and alone writes results and messages. */
static inline bool px_is_first_rank(const px_cluster *cluster)
{
    return px_own_rank(cluster) == 0;
}

/* What this rank has put in so far. A collective call of MPI's counts once, whatever its steps. */
typedef struct {
    uint64_t collectives, letters, bytes;
} px_traffic;
px_traffic px_cluster_traffic(const px_cluster *cluster);

/*
 * Collective, and the last call but for px_cluster_leave(). Returns whether all ranks are `ok`. If
 * not, all get the error of the lowest rank that failed by itself.
 */
PX_MUST_USE bool px_cluster_conclude(px_cluster *cluster, bool ok, px_error *error);

/* Waits for all ranks, since mpirun kills the rest once one has failed, and ends MPI. */
void px_cluster_leave(px_cluster *cluster);

#endif
