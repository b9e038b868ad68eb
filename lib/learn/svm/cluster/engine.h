/* One dual at a time, spread over the ranks by its rows. */
#ifndef PX_LEARN_SVM_CLUSTER_ENGINE_H
#define PX_LEARN_SVM_CLUSTER_ENGINE_H

#include "learn/svm/engine.h"

/*
 * It has one worker, whose calls are collective: all ranks give the same dual, and get the same
 * bits back. It borrows `local`, an engine for the same workload on any device, to multiply.
 */
px_engine *px_joint_engine(const px_workload *workload, px_engine *local, px_cluster *cluster,
                           px_simd simd, px_error *error);

#endif
