/* A guest as the control node sees it, with the answers that it has yet to be sent. */
#ifndef PX_SERVE_NODE_VISIT_H
#define PX_SERVE_NODE_VISIT_H

#include "serve/gate/gate.h"

/* All that the node asks of a gate: px_guest_wake() and so on, or their like. */
typedef struct {
    void (*wake)(px_guest *guest);
    void (*dismiss)(px_guest *guest);
    px_house_rules *(*rules)(px_guest *guest);
} px_usher;

enum { PX_MOST_REPLIES = 32 };

/* Set the first three members. */
typedef struct {
    const px_usher *usher;
    px_guest *guest;
    px_door door;

    bool is_dismissed; /* it gets no further replies */
    px_message *replies[PX_MOST_REPLIES];
    size_t first_reply, reply_count;
} px_visit;

/* A text message is begun so, given its members, and sealed. Sealing empties the text. */
px_text px_memo_begin(const char *type);
px_message *px_memo_seal(px_text *memo);

/* The whole of an error or a note. */
px_message *px_memo_saying(const char *type, const char *message);

void px_visit_wake(const px_visit *visit);

/* Takes the reply over. If that is NULL, or too many are waiting, the guest is dismissed. */
void px_visit_reply(px_visit *visit, px_message *reply);

/* A last reply. */
void px_visit_dismiss(px_visit *visit, px_message *reply);

/* The oldest reply, or NULL. */
px_message *px_visit_next(px_visit *visit);

void px_visit_free(px_visit *visit);

#endif
