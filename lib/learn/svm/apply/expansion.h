/* Each machine's sum of coefficient * K(vector, row), on the CPU, for a tile of rows. */
#ifndef PX_LEARN_SVM_APPLY_EXPANSION_H
#define PX_LEARN_SVM_APPLY_EXPANSION_H

#include "learn/svm/apply/lanes.h"
#include "learn/svm/cpu/gram.h"
#include "learn/svm/svm.h"

/* The support vectors, packed as probes, each block with the terms that use it. */
typedef struct {
    const px_lane_loops *loops;
    struct px_vector_block *blocks;
    size_t block_count, machine_count;
    px_arena arena;
} px_expansion;

/* The doubles of scratch that the values of the kernel need. */
enum { PX_TILE_ROOM = PX_MOST_PROBES * PX_TILE };

/* Fills in a zeroed one. `vectors` are the SVM's, and must outlive it. */
PX_MUST_USE bool px_expansion_start(px_expansion *expansion, const px_svm *svm,
                                    const px_points *vectors, px_simd simd, px_error *error);

/* Threads may share the expansion. */
void px_expansion_sum(const px_expansion *expansion, const px_points *tile, void *scratch,
                      px_sums sums);

void px_expansion_free(px_expansion *expansion);

#endif
