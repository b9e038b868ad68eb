/* What the parts of the bounder share: one scenario under some decisions, and a count of work. */
#ifndef PX_FLOW_BOUND_SUBPROBLEM_H
#define PX_FLOW_BOUND_SUBPROBLEM_H

#include "flow/core/digraph.h"

/* An open arc's fee is due whether it carries flow or not. */
enum { PX_UNDECIDED, PX_OPEN, PX_CLOSED };

typedef struct {
    const px_digraph *digraph;
    const double *capacities, *supplies;
    const uint8_t *decisions; /* of the arcs */
} px_subproblem;

/*
 * Work is counted in steps of about a nanosecond. A function that takes a meter returns true when
 * its task is done, or false when the meter has run out, and then goes on at the next call.
 */
typedef struct {
    uint64_t spent, limit;
} px_meter;

static inline bool px_has_run_out(const px_meter *meter)
{
    return meter->spent >= meter->limit;
}

/* These cost a call less than fmin() and fmax(). */
static inline double px_lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double px_greater(double a, double b)
{
    return a > b ? a : b;
}

#endif
