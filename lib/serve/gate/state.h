/* What the parts of the gate share: gate.c accepts, http.c answers, and guest.c converses. */
#ifndef PX_SERVE_GATE_STATE_H
#define PX_SERVE_GATE_STATE_H

#include "serve/gate/address.h"
#include "serve/gate/gate.h"
#include "serve/gate/pieces.h"

#include <sys/queue.h>

enum { PX_SECRET_BYTES = 16, PX_SECRET_LENGTH = 2 * PX_SECRET_BYTES };

typedef enum {
    PX_STRANGER,  /* has not said what it wants */
    PX_READER,    /* is being sent a file */
    PX_VISITOR,   /* has a WebSocket */
    PX_DISMISSED, /* gets the host's last messages */
    PX_DEPARTED   /* the host has done with it, and its socket is closing */
} px_presence;

typedef struct {
    enum lws_close_status status;
    const char *reason;
} px_farewell;

/* Any connection, though the host sees only WebSockets. Times are on the gate's clock. */
struct px_guest {
    px_gate *gate;
    struct lws *socket;
    LIST_ENTRY(px_guest) neighbours;
    px_presence presence;
    double since; /* it has had that presence */
    px_door door;
    px_house_rules rules;
    void *visit;

    px_text incoming;
    double spoke, stirred; /* when it last satisfied the rules' patience; and showed any life */
    double messages_paid, bytes_paid; /* when its rates will have earned what it has sent */
    bool throttled;

    px_message *outgoing;
    px_span body; /* of a reader's reply */
    size_t sent;
    bool wants_room, owed_ping;
    double asked, pinged; /* for room; when it was */
    px_farewell farewell; /* that is still to be said */
};

typedef struct {
    char secret[PX_SECRET_LENGTH + 1];
    char link[sizeof(px_authority) + sizeof "http:///panel//" + PX_SECRET_LENGTH];
    px_house_rules rules;
    size_t guest_count, unfinished_bytes;
} px_doorway;

struct px_gate {
    px_host host;
    px_doorway doors[PX_DOORS];
    bool local;

    struct lws_context *context;
    struct lws_vhost *vhost;
    lws_sorted_usec_list_t alarm;
    px_piece_buffer buffer;

    struct lws *listeners[PX_MOST_LISTENERS];
    size_t listener_count;
    bool knocked, deaf; /* somebody waits to be accepted; we do not listen for that just now */

    LIST_HEAD(, px_guest) guests;
    size_t guest_count, most_guests;

    /* The clock stands still while nobody turns the gate, which is no fault of the guests. */
    double clock, turned, next_round;
};

/* Seconds between the rounds in which all guests are looked at, and while one of them waits. */
#define PX_SLOW_ROUND 0.5
#define PX_QUICK_ROUND 0.02

static inline void px_hasten_round(px_gate *gate)
{
    if (gate->next_round > gate->clock + PX_QUICK_ROUND)
        gate->next_round = gate->clock + PX_QUICK_ROUND;
}

static inline void px_guest_become(px_guest *guest, px_presence presence)
{
    guest->presence = presence;
    guest->since = guest->gate->clock;
}

static inline bool px_guest_is_with_host(const px_guest *guest)
{
    return guest->presence == PX_VISITOR || guest->presence == PX_DISMISSED;
}

static inline const char *px_door_name(px_door door)
{
    return door == PX_PANEL_DOOR ? "panel" : "join";
}

/* Those that return a bool handle an event, and return false to close the connection. */
bool px_http_answer(px_guest *guest);
bool px_http_continue(px_guest *guest);
bool px_http_allow_upgrade(px_guest *guest, const char *protocol);

bool px_guest_arrive(px_guest *guest);
void px_guest_read(px_guest *guest, px_span piece);
bool px_guest_write(px_guest *guest);
void px_guest_ask_for_room(px_guest *guest);

/* Sees to its deadlines. */
void px_guest_look_at(px_guest *guest);

/* Tells the host, if it still has to be told, and lets go of the messages. */
void px_guest_depart(px_guest *guest, const char *reason);

/* Closes without a word. It is freed in the next turn. */
void px_guest_cut_off(px_guest *guest, const char *reason);

#endif
