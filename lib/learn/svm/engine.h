/* What a back end does for the solvers. It holds the points, and a cache of kernel rows. */
#ifndef PX_LEARN_SVM_ENGINE_H
#define PX_LEARN_SVM_ENGINE_H

#include "base/threads.h"
#include "compute/compute.h"
#include "learn/svm/dual.h"
#include "learn/svm/points.h"

typedef struct {
    const px_points *points;         /* which must outlive the engine */
    size_t dual_count, largest_dual; /* its variables */
    size_t cache_bytes;              /* may change the speed, but never a result */
    const px_cluster *cluster;       /* if its ranks divide each dual: see cluster/engine.h */
} px_workload;

/* This rank's part of a side, which may be empty. */
static inline px_side px_own_side(const px_cluster *cluster, px_side side)
{
    const size_t panels = side.count / PX_PANEL, ranks = px_rank_count(cluster);
    const size_t first = px_part_start(panels, ranks, px_own_rank(cluster));
    const size_t end = px_part_start(panels, ranks, px_own_rank(cluster) + 1);
    return (px_side){side.first + first * PX_PANEL, (end - first) * PX_PANEL};
}

/*
 * Each worker, numbered from 0, may be called by a thread of its own. It keeps its kernel rows
 * while the duals that it is given have the same sides, and assumes nothing else of them.
 */
typedef struct px_engine px_engine;
struct px_engine {
    size_t workers;

    /*
     * sum += K vector, at a cost only where the vector is not 0. The sum is over the dual's
     * variables; or, if the workload has a cluster, over those of px_own_side(), back to back.
     */
    bool (*multiply)(px_engine *engine, size_t worker, const px_dual *dual, px_combination vector,
                     double *sum, px_error *error);

    /*
     * SMO: improves beta, keeps the gradient true, and counts the steps. It returns when the gap
     * is within the tolerance or NaN, when no step changes anything, or once the dual's count
     * has reached `until`, which it may overshoot. Not for a workload with a cluster.
     */
    bool (*descend)(px_engine *engine, size_t worker, px_dual *dual, double tolerance,
                    uint64_t until, px_error *error);

    void (*free)(px_engine *engine);
};

px_engine *px_cpu_engine(const px_workload *workload, px_simd simd, px_error *error);
px_engine *px_opencl_engine(const px_workload *workload, px_opencl *opencl, px_error *error);

static inline void px_engine_free(px_engine *engine)
{
    if (engine)
        engine->free(engine);
}
PX_DEFINE_AUTO_POINTER(px_engine)

#endif
