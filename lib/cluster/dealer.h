/* Hands out the numbers of tasks, in rising order, as ranks come free. The first rank works too. */
#ifndef PX_CLUSTER_DEALER_H
#define PX_CLUSTER_DEALER_H

#include "cluster/cluster.h"

typedef struct px_dealer px_dealer;

/* Every rank opens one for the same count. A cluster has one open at a time. */
px_dealer *px_dealer_open(px_cluster *cluster, size_t count, px_error *error);

/*
 * The next task, or PX_NONE when none is left. Any thread may ask. A rank's first task is its own
 * number, and each later one costs two letters, which are answered within about a millisecond.
 */
PX_MUST_USE bool px_dealer_next(px_dealer *dealer, size_t *task, px_error *error);

/* Collective: waits until no rank wants more. Tasks may be left over. */
PX_MUST_USE bool px_dealer_close(px_dealer *dealer, px_error *error);

void px_dealer_free(px_dealer *dealer);
PX_DEFINE_AUTO_POINTER(px_dealer)

#endif
