/*
 * The server's side of HTTP and WebSockets. It listens, hands out the pages, and lets in those who
 * know a secret; what their messages mean is up to its host. One thread does everything.
 */
#ifndef PX_SERVE_GATE_GATE_H
#define PX_SERVE_GATE_GATE_H

#include "serve/gate/message.h"

typedef struct px_gate px_gate;

/* An open WebSocket. It is valid from the host's arrive() until its leave() returns. */
typedef struct px_guest px_guest;

typedef enum { PX_PANEL_DOOR, PX_JOIN_DOOR, PX_DOORS } px_door;

/*
 * What a guest may do. A longer message, or a longer silence, ends its connection; a guest that is
 * too fast is not read for a while. A guest may save up a second's worth of each rate.
 */
typedef struct {
    size_t most_guests;            /* at this door; fewer if descriptors are short */
    size_t most_text, most_binary; /* bytes of one message */
    size_t most_unfinished;        /* bytes of all that are coming in at this door */
    double messages_a_second, bytes_a_second;
    /*
     * Seconds, or 0 for ever, in which it must send something or take some of a long message. It
     * has as long, but a minute at most, to take some of what waits for it; and a minute for a
     * pong.
     */
    double patience;
} px_house_rules;

/*
 * These are called only from px_gate_turn(), and leave() from px_gate_free() too. They may call
 * any px_guest_ function on any guest, since none of those calls back; but they may not turn.
 */
typedef struct {
    /* Returns what the others get as `visit`, or NULL to turn the guest away without leave(). */
    void *(*arrive)(void *context, px_guest *guest, px_door door);
    /*
     * A whole message. Text is valid UTF-8, and a NUL follows it. The host may keep the bytes by
     * zeroing *content.
     */
    void (*receive)(void *context, void *visit, px_message_kind kind, px_text *content);
    /*
     * Asked after px_guest_wake(), whenever the socket has room, until it returns NULL. The gate
     * frees the message when it is sent, so give it a shared one with px_message_hold().
     */
    px_message *(*next)(void *context, void *visit);
    /* `reason` is the gate's, if it was the gate that dropped the guest, and else NULL. */
    void (*leave)(void *context, void *visit, const char *reason);
    /* The panel's "flows.csv" or "stats.json", which the gate frees; or NULL if there is none. */
    px_message *(*download)(void *context, const char *name);
    void *context;
} px_host;

typedef struct {
    const char *address; /* HOST:PORT or [IPV6]:PORT. Port 0 is any that is free. */
    px_house_rules rules[PX_DOORS];
    px_host host;
} px_gate_settings;

#define PX_DEFAULT_ADDRESS "127.0.0.1:8090"
#define PX_LAN_ADDRESS "0.0.0.0:8090"

/* A malformed address is PX_USAGE. It raises this process's limit on descriptors. */
px_gate *px_gate_open(const px_gate_settings *settings, px_error *error);

/* http://HOST:PORT/DOOR/SECRET/. For a wildcard, HOST is this machine's address on its network. */
const char *px_gate_link(const px_gate *gate, px_door door);

/* Whether no other machine can reach it. */
bool px_gate_is_local(const px_gate *gate);

/* Serves what is ready, after waiting for `seconds` at most. A signal ends the wait. */
void px_gate_turn(px_gate *gate, double seconds);

/* Lets nobody else in, dismisses all guests, and turns until they are gone or the time is up. */
void px_gate_drain(px_gate *gate, double seconds);

void px_gate_free(px_gate *gate);
PX_DEFINE_AUTO_POINTER(px_gate)

/* Says that next() may have something for it. It is cheap, and may be repeated. */
void px_guest_wake(px_guest *guest);

/* Receives no more from it, sends what next() still has, and closes; within seconds in any case. */
void px_guest_dismiss(px_guest *guest);

/* Its own copy of its door's rules, which the host may change at any time. */
px_house_rules *px_guest_rules(px_guest *guest);

#endif
