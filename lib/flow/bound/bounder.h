/* Raises a lower bound on the cost of every routing, up to a proof where the digraph is small. */
#ifndef PX_FLOW_BOUND_BOUNDER_H
#define PX_FLOW_BOUND_BOUNDER_H

#include "flow/core/routing.h"

typedef struct px_bounder px_bounder;

/* `start` is any feasible routing. The digraph must outlive the bounder. */
px_bounder *px_bounder_new(const px_digraph *digraph, const px_routing *start, px_error *error);

/* Works for about as long as a particle's update, on one thread, by count and not by the clock. */
PX_MUST_USE bool px_bounder_update(px_bounder *bounder, px_error *error);

/* Copies the best routing known, which must be feasible and rightly costed. */
void px_bounder_take(px_bounder *bounder, const px_routing *best);

/* The best that it has found or taken, which lasts until the next call. */
const px_routing *px_bounder_give(const px_bounder *bounder);

/*
 * Valid and finite from the start, and never falling. It equals that best's cost at a proof, which
 * rounding allows to miss 1e-9 of that cost, or 1e-14 of all that negative costs could earn. Where
 * rounding is worse than that, the bounder is done without a proof.
 */
double px_bounder_bound(const px_bounder *bounder);

/* The share of a search's time that further updates deserve: up to 1, and 0 once it is done. */
double px_bounder_appetite(const px_bounder *bounder);

void px_bounder_free(px_bounder *bounder);
PX_DEFINE_AUTO_POINTER(px_bounder)

#endif
