/* Hands out a queue of machines, in order, to the workers of all ranks as they come free. */
#ifndef PX_LEARN_SVM_CLUSTER_DOCKET_H
#define PX_LEARN_SVM_CLUSTER_DOCKET_H

#include "cluster/dealer.h"
#include "learn/svm/solver.h"

#include <pthread.h>

typedef struct {
    px_assignment *const *queue;
    size_t count;
    bool *is_own; /* for each place: this rank has taken it */

    /* The earliest place that has failed, or PX_NONE: so the message does not depend on timing. */
    size_t failure;
    px_error reason;

    px_cluster *cluster;
    px_dealer *dealer;
    size_t *bundle_ends;
    size_t next, end; /* what is left of the bundle in hand */
    pthread_mutex_t lock;
    px_arena arena;
} px_docket;

/* Every rank of the cluster opens one for the same queue. */
PX_MUST_USE bool px_docket_open(px_docket *docket, px_assignment *const *queue, size_t count,
                                const px_points *points, px_cluster *cluster, px_error *error);

/* The next place, or PX_NONE. Any thread may ask. */
PX_MUST_USE bool px_docket_next(px_docket *docket, size_t *place, px_error *error);

/* Notes a failure, after which no rank gets another bundle. Any thread may. */
void px_docket_fail(px_docket *docket, size_t place, const px_error *reason);

/* Fails with the earliest that has been noted. */
PX_MUST_USE bool px_docket_check(const px_docket *docket, px_error *error);

void px_docket_free(px_docket *docket);

#endif
