/*
 * One worker's cache of kernel rows, which the device runs without the host: kernels/svm_cache.cl.
 * A roster that is too long for the cache is served in several passes, with the same result.
 */
#ifndef PX_LEARN_SVM_OPENCL_CACHE_H
#define PX_LEARN_SVM_OPENCL_CACHE_H

#include "learn/svm/opencl/rows.h"

typedef struct {
    px_opencl *queue;
    const px_svm_program *program;
    const px_device_points *points;
    const px_cluster *cluster; /* the workload's */
    size_t bytes;
    px_routine fetch, compute, gather, accumulate;

    px_side sides[2];       /* whose points have rows: where a dual repeats them, they come once */
    px_side own_sides[2];   /* the parts of those that a row covers */
    size_t keys, columns;   /* the points in each */
    size_t size;            /* of a sum */
    size_t capacity, batch; /* rows: in all, and in a pass */
    px_buffer rows, directory, packed;
    px_orders orders;
} px_device_cache;

/* Readies a zeroed one, which takes at most `bytes` but at least a panel of rows. */
PX_MUST_USE bool px_device_cache_open(px_device_cache *cache, px_opencl *queue,
                                      const px_svm_program *program, const px_device_points *points,
                                      const px_cluster *cluster, size_t bytes, px_error *error);

/* Turns to a dual that has variables, and forgets the rows unless its sides are the same. */
PX_MUST_USE bool px_device_cache_serve(px_device_cache *cache, const px_dual *dual,
                                       px_error *error);

/* Starts to copy the kernel matrix of a px_roster, of at most `count` entries, to `block`. */
PX_MUST_USE bool px_device_cache_gather(px_device_cache *cache, const px_buffer *roster,
                                        size_t count, const px_buffer *block, px_error *error);

/* Starts sum += K weights. `gathered`: nothing but its weights has changed since it was. */
PX_MUST_USE bool px_device_cache_add(px_device_cache *cache, const px_buffer *roster, size_t count,
                                     bool gathered, const px_buffer *sum, px_error *error);

void px_device_cache_free(px_device_cache *cache);

#endif
