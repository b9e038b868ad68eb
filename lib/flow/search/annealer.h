/* Decodes a particle's bits on a district, and improves the flows by annealed pivots. */
#ifndef PX_FLOW_SEARCH_ANNEALER_H
#define PX_FLOW_SEARCH_ANNEALER_H

#include "flow/search/district.h"
#include "flow/search/forest.h"
#include "flow/search/merger.h"

typedef struct {
    double heat; /* the first temperature, as a share of a typical fee in use */
    size_t sweeps;
} px_schedule;

typedef struct {
    px_district *district;
    double *trial; /* the flows as the last call left them */
    px_schedule schedule;
    double fee;   /* that is typical */
    size_t sweep; /* the next */

    px_simplex *simplex;
    px_flow_forest *forest;
    px_merger *merger;
    double *scratch; /* a number for each arc */
    uint32_t *users; /* of each arc: the scenarios in which it carries flow */
    px_arena arena;
} px_annealer;

/* The district must outlive it, and not have been drawn yet. */
PX_MUST_USE bool px_annealer_start(px_annealer *annealer, px_district *district, px_error *error);

/* Makes the trial the cheapest flows if arcs whose bits are set have no fee, and others are dear.
 */
void px_decode(px_annealer *annealer, const bool *bits, double load);

/* Sets out to anneal the trial. */
void px_anneal_begin(px_annealer *annealer, px_schedule schedule, px_random *random);

static inline bool px_anneal_is_done(const px_annealer *annealer)
{
    return annealer->sweep >= annealer->schedule.sweeps;
}

/*
 * Goes on for a few sweeps, and gives the district's flows each block of the trial that is cheaper.
 * Returns how many pivots it has tried.
 */
uint64_t px_anneal(px_annealer *annealer, px_random *random);

void px_annealer_free(px_annealer *annealer);

#endif
