/*
 * The client's side of a WebSocket, for one thread. libwebsockets is loaded when the first is
 * opened, so that a tool which opens none does not pay for its start.
 */
#ifndef PX_SERVE_GATE_LINE_H
#define PX_SERVE_GATE_LINE_H

#include "serve/gate/message.h"

typedef struct px_line px_line;

/*
 * Connects to LINK/socket, where the link is http, https, ws or wss, and waits for `seconds` at
 * most. A certificate must be one that the system, or $SSL_CERT_FILE, trusts. A malformed link is
 * PX_USAGE. `*hopeless` tells whether trying again is of no use, as with a wrong secret. No
 * message shows the secret. It ignores SIGPIPE only while it works.
 */
px_line *px_line_open(const char *link, double seconds, bool *hopeless, px_error *error);

/* Queues a copy, which px_line_receive() and px_line_free() send. Fails for lack of memory. */
PX_MUST_USE bool px_line_send(px_line *line, px_message_kind kind, px_span content,
                              px_error *error);

/*
 * Sends and receives until a whole message has come, `seconds` have passed, or there is a signal.
 * `*message` is the caller's to free, or NULL; a NUL follows its content. Fails once the connection
 * has ended and all that came before has been taken.
 */
PX_MUST_USE bool px_line_receive(px_line *line, double seconds, px_message **message,
                                 px_error *error);

/* Gives what is queued a second to leave, and closes. */
void px_line_free(px_line *line);
PX_DEFINE_AUTO_POINTER(px_line)

#endif
