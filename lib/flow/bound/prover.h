/*
 * A bounder in a child process of low priority. The two share some memory and nothing else, so
 * neither ever waits for the other, and the child's death loses only further bounds.
 */
#ifndef PX_FLOW_BOUND_PROVER_H
#define PX_FLOW_BOUND_PROVER_H

#include "flow/core/routing.h"

typedef struct px_prover px_prover;

/* Starts work from any feasible routing. The digraph must outlive the prover. */
px_prover *px_prover_new(const px_digraph *digraph, const px_routing *start, px_error *error);

typedef struct {
    double bound;              /* valid and finite from the start, and never falling */
    const px_routing *optimum; /* NULL short of a proof. Post it before raising the bound */
    bool has_died;             /* without a proof */
} px_prover_news;

/*
 * Offers the best routing known, which must be feasible and rightly costed, and gives the news.
 * Call it often: it costs next to nothing unless the routing is new, and an offer may have to wait.
 */
px_prover_news px_prover_exchange(px_prover *prover, const px_routing *best);

/* A paused prover uses no processor, and keeps what it has learnt. */
void px_prover_pause(px_prover *prover, bool is_paused);

/* Ends the child, whatever it is doing. */
void px_prover_free(px_prover *prover);
PX_DEFINE_AUTO_POINTER(px_prover)

#endif
