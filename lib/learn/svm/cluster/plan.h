/* What machines are likely to cost, and so how ranks share them. All ranks come to the same. */
#ifndef PX_LEARN_SVM_CLUSTER_PLAN_H
#define PX_LEARN_SVM_CLUSTER_PLAN_H

#include "learn/svm/solver.h"

/* Of one core, for the kernel's values in a dual of that size. */
double px_solving_seconds(const px_points *points, size_t size);

/* How many of a queue, which has the largest first, are best spread by rows and not dealt out. */
size_t px_count_joint_machines(px_assignment *const *queue, size_t count, const px_points *points,
                               size_t ranks);

/* Cuts the queue into at most `count` bundles to deal out, and returns their number. */
size_t px_bundle_machines(px_assignment *const *queue, size_t count, const px_points *points,
                          size_t ranks, size_t *ends);

#endif
