/* What a client needs of libwebsockets, which takes with OpenSSL longer to load than a tool. */
#ifndef PX_SERVE_GATE_LIBRARY_H
#define PX_SERVE_GATE_LIBRARY_H

#include "base/error.h"

#include <libwebsockets.h>

/* clang-format off */
#define PX_WEBSOCKETS_ROUTINES(X) \
    X(callback_on_writable) X(cancel_service) X(client_connect_via_info) X(close_reason) \
    X(context_destroy) X(create_context) X(frame_is_binary) \
    X(http_client_http_response) X(is_final_fragment) X(remaining_packet_payload) X(service) \
    X(set_log_level) X(sul_cancel) X(sul_schedule) X(validity_confirmed) X(write) X(wsi_user)
/* clang-format on */
#define PX_DECLARE_ROUTINE(name) __typeof__(lws_##name) *(name);

typedef struct {
    PX_WEBSOCKETS_ROUTINES(PX_DECLARE_ROUTINE)
} px_websockets;

/* A loaded library belongs to the whole process. */
extern px_websockets px_lws;

PX_MUST_USE bool px_load_websockets(px_error *error);

#endif
