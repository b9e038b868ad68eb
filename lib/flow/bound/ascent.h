/*
 * Looks for the cuts' best multipliers by the augmented Lagrangian method: it penalises unmet cuts
 * and balances, lets each promising arc in turn improve its usage, and moves the multipliers after
 * every sweep. Nothing here need be exact, since any multipliers give a bound.
 */
#ifndef PX_FLOW_BOUND_ASCENT_H
#define PX_FLOW_BOUND_ASCENT_H

#include "flow/bound/cuts.h"

enum { PX_MOST_PARTS = 5 };

typedef struct {
    double flow, weight;
} px_part;

/* A relaxed arc is partly open with one flow, partly with another, and closed for the rest. */
typedef struct {
    uint32_t arc, part_count;
    px_part parts[PX_MOST_PARTS];
} px_usage;

static inline double px_opening_of(const px_usage *usage)
{
    double opening = 0;
    for (size_t i = 0; i < usage->part_count; i++)
        opening += usage->parts[i].weight;
    return opening;
}

typedef struct px_ascent px_ascent;

px_ascent *px_ascent_new(px_cuts *pool, px_error *error);

/* Has the next gathering start from the plain relaxation's flows, which must last until then. */
void px_ascent_start(px_ascent *ascent, const double *flows, const double *potentials);

/*
 * Lists the promising arcs with their cuts, as it must after the pool is filed or the decisions
 * change. It looks for new ones only if it `reviews` them all.
 */
bool px_ascent_gather(px_ascent *ascent, bool reviews, px_meter *meter);

bool px_ascent_sweep(px_ascent *ascent, size_t sweeps, px_meter *meter);

/* Of the promising arcs, in their order. */
const px_usage *px_ascent_usages(const px_ascent *ascent, size_t *count);

/* Fails if gathering has run out of memory. */
PX_MUST_USE bool px_ascent_check(const px_ascent *ascent, px_error *error);

void px_ascent_free(px_ascent *ascent);

#endif
