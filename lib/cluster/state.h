/* What the files of this folder share. */
#ifndef PX_CLUSTER_STATE_H
#define PX_CLUSTER_STATE_H

#include "cluster/mail.h"
#include "cluster/wire.h"

#include <pthread.h>

/* Dealers take turns at two tags, since a rank may ask the next before the last has gone. */
typedef enum {
    PX_TAG_LETTER,
    PX_TAG_ALARM, /* the sender has failed */
    PX_TAG_STOP,  /* the sender, a deputy, has been asked to stop */
    PX_TAG_ASK_EVEN,
    PX_TAG_ASK_ODD,
    PX_TAG_TASK,
    PX_TAG_BORROW,
    PX_TAG_LOAN,
    PX_TAG_COUNT
} px_tag;

struct px_cluster {
    const px_wire *wire;
    size_t rank, count;
    size_t dealer_count;
    bool has_requested_stop;

    pthread_mutex_t lock; /* of the wire and all below */
    px_traffic traffic;
    struct px_outgoing *outbox;
    uint64_t *sent, received; /* letters to each rank, and from all */
    bool is_alarmed;          /* a call has failed here because a rank had failed elsewhere */
    bool is_broken;           /* all ranks know of a failure */
};

/* Sleeps for a small part of the time that has been waited since `start`, or only yields. */
void px_cluster_pause(double start);

/* Always false: the error of a rank that has only heard of one. Hold the lock. */
bool px_cluster_echo(px_cluster *cluster, px_error *error);

/* mail.c: its calls for any tag. */
PX_MUST_USE bool px_send_tagged(px_cluster *cluster, size_t to, px_tag tag, px_span body,
                                px_error *error);
PX_MUST_USE bool px_poll_tagged(px_cluster *cluster, size_t from, px_tag tag, px_letter *letter,
                                px_error *error);
PX_MUST_USE bool px_receive_tagged(px_cluster *cluster, size_t from, px_tag tag, px_letter *letter,
                                   px_error *error);

/* Collective, once no other thread is left: drops all letters, so that MPI can end. */
void px_drop_letters(px_cluster *cluster);

/* collective.c: the roll call that precedes each collective call, for a rank that has no more. */
PX_MUST_USE bool px_call_last_roll(px_cluster *cluster, bool has_failed, px_error *error);

#endif
