/*
 * Looks for the dicuts' best multipliers by the augmented Lagrangian method: it penalises unmet
 * cuts and balances, lets each promising arc in turn choose its flow and its opening, and moves the
 * multipliers after every sweep. Nothing here need be exact, since any multipliers give a bound.
 */
#ifndef PX_FLOW_BOUND_ASCENT_H
#define PX_FLOW_BOUND_ASCENT_H

#include "flow/bound/dicuts.h"

/* A point of an arc's relaxation: 0 <= flow <= capacity * opening, and opening <= 1. */
typedef struct {
    double flow, opening;
} px_usage;

typedef struct px_ascent px_ascent;

px_ascent *px_ascent_new(px_dicuts *pool, px_error *error);

/* Starts from the flows and potentials of the plain relaxation. */
void px_ascent_start(px_ascent *ascent, const double *flows, const double *potentials);

/*
 * Lists the promising arcs with their cuts, as it must after the pool is filed or the decisions
 * change. It looks for new ones only if it `reviews` them all.
 */
bool px_ascent_gather(px_ascent *ascent, bool reviews, px_meter *meter);

bool px_ascent_sweep(px_ascent *ascent, size_t sweeps, px_meter *meter);

/* Of all arcs. */
const px_usage *px_ascent_usages(const px_ascent *ascent);

/* Fails if gathering has run out of memory. */
PX_MUST_USE bool px_ascent_check(const px_ascent *ascent, px_error *error);

void px_ascent_free(px_ascent *ascent);

#endif
