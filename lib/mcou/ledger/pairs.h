/*
 * The pairs of a candidate and a scenario that have been seen: a hash table of bit sets, so a few
 * bits for each where candidates share their scenarios, and no more than a slot where they do not.
 */
#ifndef PX_MCOU_LEDGER_PAIRS_H
#define PX_MCOU_LEDGER_PAIRS_H

#include "base/error.h"

typedef struct {
    struct px_pair_slot *slots;
    size_t count, capacity;
} px_pairs;

/* Adds the pairs in order, up to one that is there already: `repeat` is its index, or PX_NONE. */
PX_MUST_USE bool px_pairs_add(px_pairs *pairs, const uint32_t *candidates,
                              const uint32_t *scenarios, size_t count, size_t *repeat,
                              px_error *error);

void px_pairs_free(px_pairs *pairs);

#endif
