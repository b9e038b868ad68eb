/* Hosts and ports, and the sockets that listen on them. */
#ifndef PX_SERVE_GATE_ADDRESS_H
#define PX_SERVE_GATE_ADDRESS_H

#include "base/text.h"

enum { PX_HOST_SIZE = 256, PX_MOST_LISTENERS = 8, PX_NO_PORT = -1 };

typedef struct {
    char host[PX_HOST_SIZE]; /* without brackets */
    int port;
} px_address;

/* Reads HOST or [IPV6], and :PORT if that follows. */
PX_MUST_USE bool px_parse_address(px_span text, px_address *address);

/* As it stands in a URL. */
typedef struct {
    char text[PX_HOST_SIZE + sizeof "[]:65535"];
} px_authority;
px_authority px_authority_of(const px_address *address);

/* One socket for each address of a name, all on one port. None of them blocks. */
typedef struct {
    int sockets[PX_MOST_LISTENERS];
    size_t count;
    px_address address; /* for others to use: no wildcard, and not port 0 */
    bool local;         /* all are on loopback */
} px_listeners;

PX_MUST_USE bool px_listen(const char *text, px_listeners *listeners, px_error *error);
void px_listeners_free(px_listeners *listeners);

#endif
