/* A message that any number of sockets may be sending at once. Its count is not thread-safe. */
#ifndef PX_SERVE_GATE_MESSAGE_H
#define PX_SERVE_GATE_MESSAGE_H

#include "base/text.h"

typedef enum { PX_TEXT_MESSAGE, PX_BINARY_MESSAGE } px_message_kind;

typedef struct {
    px_message_kind kind;
    px_text content;
    size_t holders;
} px_message;

/* Each has one holder, or is NULL for lack of memory. The first empties `content` in any case. */
px_message *px_message_take(px_message_kind kind, px_text *content);
px_message *px_message_copy(px_message_kind kind, px_span content);

/* Adds a holder and returns its argument; and takes one away. Both accept NULL. */
px_message *px_message_hold(px_message *message);
void px_message_free(px_message *message);
PX_DEFINE_AUTO_POINTER(px_message)

#endif
