/*
 * Applies a model on all ranks. The first reads the table as it streams by, and hands out pieces: a
 * block, and a run of its rows. Any rank parses the block, predicts the run and formats it, and the
 * first writes that. A block is always parsed whole, so that a fault is found as by one process.
 */
#ifndef PX_LEARN_APPLIER_RANKS_H
#define PX_LEARN_APPLIER_RANKS_H

#include "learn/applier.h"

/*
 * Collective. The applier has been opened on a twin of `reader`, which only the first rank has.
 * That rank gets the count of all rows, and its applier all misses.
 */
PX_MUST_USE bool px_apply_on_ranks(px_applier *applier, px_reader *reader, size_t *row_count,
                                   px_error *error);

#endif
