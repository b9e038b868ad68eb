/* Brings together the machines that the ranks have solved apart. */
#ifndef PX_LEARN_SVM_CLUSTER_EXCHANGE_H
#define PX_LEARN_SVM_CLUSTER_EXCHANGE_H

#include "learn/svm/cluster/docket.h"

/*
 * Collective, once this rank's workers have finished. Gives it the others' failures, or else their
 * assignments, with arrays from the arena. Each place stands for `orders` of them, `stride` apart.
 */
PX_MUST_USE bool px_exchange_machines(px_docket *docket, size_t orders, size_t stride,
                                      px_arena *arena, px_error *error);

#endif
