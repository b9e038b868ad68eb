/*
 * Letters from one rank to another. Those of one sender arrive in order. Any thread may send and
 * receive them. Those that are unread when the job concludes are dropped.
 */
#ifndef PX_CLUSTER_MAIL_H
#define PX_CLUSTER_MAIL_H

#include "cluster/cluster.h"

typedef struct {
    size_t sender; /* PX_NONE if nothing has come */
    px_text body;  /* reused by the next letter */
} px_letter;

static inline void px_letter_free(px_letter *letter)
{
    px_text_free(&letter->body);
}

/*
 * Sends a copy of up to 2 GiB to another rank, and never waits. A long letter moves only while its
 * sender is in some call of this folder.
 */
PX_MUST_USE bool px_cluster_send(px_cluster *cluster, size_t to, px_span body, px_error *error);

/* Waits until the letters that this rank has sent are on their way, for which they must be read. */
PX_MUST_USE bool px_cluster_flush(px_cluster *cluster, px_error *error);

/* Takes a letter from that rank, or with PX_NONE from any, if one has come. */
PX_MUST_USE bool px_cluster_poll(px_cluster *cluster, size_t from, px_letter *letter,
                                 px_error *error);

/* The same, but waits for one. */
PX_MUST_USE bool px_cluster_receive(px_cluster *cluster, size_t from, px_letter *letter,
                                    px_error *error);

#endif
