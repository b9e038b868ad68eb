/* Items that cost alike need no dealer: each rank takes a run of them, in the ranks' order. */
#ifndef PX_CLUSTER_PORTION_H
#define PX_CLUSTER_PORTION_H

#include "base/threads.h"
#include "cluster/cluster.h"

/* It may be empty. */
typedef struct {
    size_t first, end;
} px_portion;

static inline px_portion px_own_portion(const px_cluster *cluster, size_t count)
{
    const size_t ranks = px_rank_count(cluster), rank = px_own_rank(cluster);
    return (px_portion){px_part_start(count, ranks, rank), px_part_start(count, ranks, rank + 1)};
}

#endif
