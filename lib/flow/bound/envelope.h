/*
 * Turns the cuts' multipliers into a bound. With their rewards taken off, an arc's cost lies
 * above a convex broken line, its envelope. Each piece of that is an arc for the simplex method,
 * whose potentials then prove the bound, with an allowance for every rounding.
 */
#ifndef PX_FLOW_BOUND_ENVELOPE_H
#define PX_FLOW_BOUND_ENVELOPE_H

#include "flow/bound/cuts.h"

/* It keeps only its answers between tasks, so the scenarios can share it. */
typedef struct px_envelope px_envelope;

typedef struct {
    const px_cuts *pool; /* filed */
    bool ignores_cuts;   /* for the plain relaxation */
    double deterrent;    /* added to a closed arc's cost: it may have flow to get rid of */
    double *flows;       /* feasible but for the decisions; they become the relaxation's best */
} px_envelope_task;

px_envelope *px_envelope_new(px_error *error);

bool px_envelope_solve(px_envelope *envelope, const px_envelope_task *task, px_meter *meter);

/* No routing that obeys the decisions costs less. */
double px_envelope_bound(const px_envelope *envelope);
const double *px_envelope_potentials(const px_envelope *envelope);

/* How much the bound would rise at least if an undecided arc were opened, and if it were closed. */
typedef struct {
    double opened, closed;
} px_rises;

px_rises px_envelope_rises(px_envelope *envelope, const px_envelope_task *task, size_t arc,
                           px_meter *meter);

/* Fails if solving has run out of memory. */
PX_MUST_USE bool px_envelope_check(const px_envelope *envelope, px_error *error);

void px_envelope_free(px_envelope *envelope);

#endif
