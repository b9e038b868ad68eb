/*
 * A first look at a digraph: the cheapest flows when each fee is spread over a likely load, and
 * how promising that makes each arc.
 */
#ifndef PX_FLOW_SEARCH_OUTLOOK_H
#define PX_FLOW_SEARCH_OUTLOOK_H

#include "flow/core/simplex.h"

enum { PX_LAST_RANK = 15 };

typedef struct {
    const px_digraph *digraph;
    px_incidence outward, inward;
    double load;    /* what an arc is likely to carry */
    uint8_t *ranks; /* each arc's best place among those at its tail or its head, once it is done */

    px_simplex *simplex;
    double *prices;
    size_t scenario; /* that is being routed */
    bool is_loaded;
    px_arena arena;
} px_outlook;

/* The load is the mean supply or demand, times `boldness`. */
PX_MUST_USE bool px_outlook_start(px_outlook *outlook, const px_digraph *digraph, double boldness,
                                  px_error *error);

static inline bool px_outlook_is_done(const px_outlook *outlook)
{
    return outlook->scenario == outlook->digraph->scenario_count;
}

/* Does a few milliseconds' work on feasible flows, which must be the same ones until it is done. */
void px_outlook_advance(px_outlook *outlook, double *flows);

/* A unit's share of an arc's fee. */
static inline double px_spread_fee(double fee, double capacity, double load)
{
    return fee / (capacity > 0 && capacity < load ? capacity : load);
}

void px_outlook_free(px_outlook *outlook);

#endif
