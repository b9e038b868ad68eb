/*
 * A bounder in a child process of low priority. The two share some memory and nothing else, so
 * neither ever waits for the other, and the child's death loses only further bounds.
 */
#ifndef PX_FLOW_BOUND_CHILD_H
#define PX_FLOW_BOUND_CHILD_H

#include "flow/core/routing.h"

typedef struct px_bound_child px_bound_child;

/* Starts paused, from any feasible routing. The digraph must outlive the child. */
px_bound_child *px_bound_child_new(const px_digraph *digraph, const px_routing *start,
                                   px_error *error);

typedef struct {
    double bound;              /* valid and finite from the start, and never falling */
    const px_routing *optimum; /* NULL short of a proof. Post it before raising the bound */
    bool has_died;             /* without a proof */
} px_bound_news;

/*
 * Offers the best routing known, which must be feasible and rightly costed, and gives the news.
 * Call it often: it costs next to nothing unless the routing is new, and an offer may have to wait.
 */
px_bound_news px_bound_child_exchange(px_bound_child *child, const px_routing *best);

/* A paused child uses no processor, and keeps what it has learnt. */
void px_bound_child_pause(px_bound_child *child, bool is_paused);

/* Ends the child, whatever it is doing. */
void px_bound_child_free(px_bound_child *child);
PX_DEFINE_AUTO_POINTER(px_bound_child)

#endif
