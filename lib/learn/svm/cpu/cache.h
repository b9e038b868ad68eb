/*
 * The kernel rows that are kept. A row is one point's values against one side. Against its own
 * class a row serves every pair of classes, so it goes to a store that all workers share and that
 * only fills. Other rows, and those that no longer fit there, take turns on a worker's shelf.
 */
#ifndef PX_LEARN_SVM_CPU_CACHE_H
#define PX_LEARN_SVM_CPU_CACHE_H

#include "base/pages.h"
#include "learn/svm/cpu/gram.h"
#include "learn/svm/dual.h"

#include <stdatomic.h>

typedef struct {
    px_pages pages;
    atomic_size_t used;
    void *_Atomic *rows; /* for each point, or NULL */
} px_row_store;

/* One weighted sum of rows. Its keys are the numbers of variables, one for each point. */
typedef struct {
    const uint32_t *keys, *points;
    const double *factors;
    size_t count;
} px_terms;

/* The rows of some terms in succession, of which some are yet to be computed. */
typedef struct {
    size_t first, count;
    const void **rows;
    px_probes probes;
    void *fresh[PX_MOST_PROBES];
    bool shared[PX_MOST_PROBES];
} px_row_batch;

typedef struct {
    px_row_store *store;
    px_side side, columns; /* a row covers only the columns: this rank's part of the side */
    size_t row_bytes;

    /* Slots that keep their rows come first, and then a few for rows that only pass through. */
    char *memory;
    ptrdiff_t stride;
    size_t keeping, passing, used;
    uint32_t *slot_of, *key_in; /* slots are numbered from 1 */
    uint64_t *last_use, clock;
    size_t hand, turns_left;

    px_row_batch batch;
} px_shelf;

/* Takes room for so many keys from the arena, which the caller checks. */
PX_MUST_USE bool px_shelf_start(px_shelf *shelf, px_row_store *store, const px_points *points,
                                size_t keys, px_simd simd, px_arena *arena, px_error *error);

/*
 * Empties the shelf, and gives it `slots` rows of memory, at least one: upwards from `memory`, or
 * downwards, so that two shelves of changing sizes keep touching the same pages.
 */
void px_shelf_assign(px_shelf *shelf, px_side side, px_side columns, char *memory, size_t slots,
                     bool downwards);

/* Keeps the terms' rows that are on the shelf from being replaced, until the next call. */
void px_shelf_begin(px_shelf *shelf, const px_terms *terms);

/* Makes the batch as many of the next terms as there is room for; none at the end. */
void px_shelf_next(px_shelf *shelf, const px_terms *terms);

/* To be called once the batch's fresh rows have been computed. */
void px_shelf_publish(px_shelf *shelf);

#endif
