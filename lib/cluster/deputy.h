/*
 * Work that the first rank leads. It alone reads, decides and writes, so that no clock, signal or
 * rounding can set the ranks apart. The others are its deputies, and do what its letters say.
 */
#ifndef PX_CLUSTER_DEPUTY_H
#define PX_CLUSTER_DEPUTY_H

#include "base/matrix.h"
#include "base/monitor.h"
#include "cluster/mail.h"

/* Collective: gives every rank the first one's matrix. */
PX_MUST_USE bool px_brief_deputies(px_cluster *cluster, px_matrix *matrix, px_error *error);

PX_MUST_USE bool px_tell_deputies(px_cluster *cluster, px_span order, px_error *error);

/* A first rank that fails need not do this. */
PX_MUST_USE static inline bool px_dismiss_deputies(px_cluster *cluster, px_error *error)
{
    return px_tell_deputies(cluster, (px_span){0}, error);
}

static inline bool px_is_dismissal(const px_letter *order)
{
    return order->sender != PX_NONE && order->body.length == 0;
}

/*
 * px_cluster_poll() and px_cluster_receive() for a deputy. If its monitor asks for a stop, it goes
 * on serving, but px_is_stop_requested() becomes true on the first rank.
 */
PX_MUST_USE bool px_poll_order(px_cluster *cluster, const px_monitor *monitor, px_letter *order,
                               px_error *error);
PX_MUST_USE bool px_await_order(px_cluster *cluster, const px_monitor *monitor, px_letter *order,
                                px_error *error);

bool px_is_stop_requested(px_cluster *cluster);

#endif
