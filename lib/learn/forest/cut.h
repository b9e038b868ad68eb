/*
 * The best place to cut a node's rows by one feature.
 *
 * Gini's impurity is the squared error of the classes' indicators, so both tasks are one: each row
 * adds an amount to a slot, and a cut gains |lower - expected|^2 W / (Wlower Wupper), where `lower`
 * has the slots' sums below it, and `expected` is what a fair share of the node would have.
 */
#ifndef PX_LEARN_FOREST_CUT_H
#define PX_LEARN_FOREST_CUT_H

#include "base/memory.h"

/* The rows of a node. */
typedef struct {
    size_t count;
    double *weights, weight; /* each row's, and their sum */
    /* To classify, a slot is one of the classes that are present, and the amount is the weight. */
    uint32_t *slots;
    size_t slot_count;
    double *shares, purity; /* of each slot, with a 0 after them; and the sum of their squares */
    /* To regress there is one slot, and these are the weighted deviations from the mean. */
    double *amounts;
} px_crowd;

typedef struct {
    double gain;           /* over the node's weight */
    uint32_t below, above; /* the nearest ranks on its two sides */
} px_node_cut;
#define PX_NO_CUT ((px_node_cut){.gain = -1})

/* A thread's scratch. */
typedef struct {
    size_t least_rows; /* on either side */
    double *bins, *lower;
    uint32_t *sizes;
    uint8_t *seen;
    uint64_t *keys, *spare_keys;
} px_cutter;

/* The arena is to be checked. */
px_cutter px_make_cutter(size_t rows, size_t slots, size_t least_rows, px_arena *arena);

/* Replaces `best` if these ranks, which are below `levels`, have a cut that gains more. */
void px_find_cut(const px_cutter *cutter, const px_crowd *crowd, const uint32_t *ranks,
                 size_t levels, px_node_cut *best);

#endif
