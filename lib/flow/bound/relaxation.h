/* One scenario's relaxation, which rounds of work tighten with cuts. */
#ifndef PX_FLOW_BOUND_RELAXATION_H
#define PX_FLOW_BOUND_RELAXATION_H

#include "flow/bound/envelope.h"
#include "flow/bound/separator.h"

/* What a round does, in this order. One without sweeps solves the plain relaxation. */
typedef struct {
    size_t cut_size; /* looks for cuts of up to so many nodes */
    bool reviews;    /* all arcs, for those that have become promising */
    size_t sweeps;
    bool proves; /* a bound, which the envelope then has */
} px_round;

/* What the scenarios use in turn. */
typedef struct {
    px_separator *separator;
    px_envelope *envelope;
} px_workshop;

typedef struct {
    px_subproblem subproblem;
    px_cuts pool;
    px_ascent *ascent;
    px_envelope_task task;
    enum { PX_SEPARATING, PX_GATHERING, PX_SWEEPING, PX_PROVING } stage;
} px_relaxation;

/* Starts a zeroed relaxation, which must not move. It changes the feasible `flows` in place. */
PX_MUST_USE bool px_relaxation_start(px_relaxation *relaxation, px_subproblem subproblem,
                                     double *flows, px_error *error);

/* Goes on with a round until it is done or the meter runs out. */
PX_MUST_USE bool px_relaxation_advance(px_relaxation *relaxation, const px_round *round,
                                       const px_workshop *workshop, px_meter *meter, bool *is_done,
                                       px_error *error);

/* Adds `weight` times how far the last round has opened each arc. */
void px_relaxation_add_openings(const px_relaxation *relaxation, double weight, double *openings);

void px_relaxation_free(px_relaxation *relaxation);

#endif
