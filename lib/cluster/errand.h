/*
 * Work on items that do not depend on each other, which the first rank shares with its deputies.
 * Items are dealt out in turn, like cards, since dear ones tend to lie together.
 */
#ifndef PX_CLUSTER_ERRAND_H
#define PX_CLUSTER_ERRAND_H

#include "cluster/deputy.h"

enum { PX_MOST_SHEETS = 3, PX_MOST_TALLIES = 2 };

typedef struct {
    int duty;
    px_span terms;          /* whatever else a deputy must know; not aligned */
    const px_matrix *items; /* a row each */

    /* The results: in each sheet, all items have equally many rows. Some may be inputs too. */
    px_matrix *sheets[PX_MOST_SHEETS];
    size_t sheet_count, given_count;
    uint64_t tallies[PX_MOST_TALLIES]; /* the sums of what the deputies have put here */
} px_errand;

/* How a rank does an errand, or its share of one. */
typedef struct {
    bool (*perform)(void *context, px_errand *errand, px_error *error);
    void *context;
} px_performer;

/* What the first rank has learned of one duty. At first it is zero, and all ranks take part. */
typedef struct {
    bool is_known;
    double seconds, bytes; /* for an item: of work, and of traffic */
} px_pace;

/* Calls on as many ranks as the work is worth, which may be only this one. */
PX_MUST_USE bool px_run_errand(px_cluster *cluster, px_errand *errand, px_performer performer,
                               px_pace *pace, px_error *error);

/* Has every rank perform a duty without items, in which they may make collective calls. */
PX_MUST_USE bool px_summon(px_cluster *cluster, int duty, px_performer performer, px_error *error);

/* A deputy's part, until it is dismissed. */
PX_MUST_USE bool px_serve_errands(px_cluster *cluster, const px_monitor *monitor,
                                  px_performer performer, px_error *error);

#endif
