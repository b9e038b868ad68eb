/*
 * The boxes that are still open, the one with the highest bound first. When they fill their share
 * of memory the newest comes first instead, and a search that goes deep needs little more.
 */
#ifndef PX_FORMULA_PROOF_QUEUE_H
#define PX_FORMULA_PROOF_QUEUE_H

#include "formula/proof/interval.h"

/* What is known of a box. */
typedef struct {
    double bound;     /* on the outcomes that are not NaN */
    double allowance; /* to add to its bounds, as it stands for a box of which it is a face */
    size_t cut;       /* the side to halve next */
    bool may_be_nan;
} px_piece_verdict;

typedef struct {
    px_piece_verdict verdict;
    double priority;
    uint64_t serial;
    size_t slot;
} px_queue_entry;

/* Start it zeroed. */
typedef struct {
    px_queue_entry *heap; /* beyond `count` and up to `slots`, entries hold the vacant slots */
    px_interval *sides;
    size_t count, slots, heap_capacity, sides_capacity;
    size_t dimensions, ample;
    uint64_t serial;
    bool failed; /* for want of memory */
} px_queue;

/* Empties it, for boxes of so many sides. */
void px_queue_reset(px_queue *queue, size_t dimensions);

/* False if there is no room. */
PX_MUST_USE bool px_queue_push(px_queue *queue, const px_interval *box, px_piece_verdict verdict);

/* False if it is empty. */
PX_MUST_USE bool px_queue_pop(px_queue *queue, px_interval *box, px_piece_verdict *verdict);

void px_queue_free(px_queue *queue);

#endif
