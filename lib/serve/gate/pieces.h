/*
 * How both ends hand messages to libwebsockets. It writes a frame's head in front of the bytes, and
 * copies what the socket does not take. So a message goes in pieces, through a buffer that all
 * sockets share, and no socket holds more than one piece.
 */
#ifndef PX_SERVE_GATE_PIECES_H
#define PX_SERVE_GATE_PIECES_H

#include "serve/gate/message.h"

#include <libwebsockets.h>

enum { PX_PIECE_SIZE = 32 << 10, PX_PIECES_A_TURN = 16 };

typedef struct {
    unsigned char room[LWS_PRE + PX_PIECE_SIZE];
    size_t length;
} px_piece_buffer;

/* Copies what comes after the `*sent` bytes that have gone, and returns where that stands. */
static inline unsigned char *px_cut_piece(px_piece_buffer *buffer, px_span whole, size_t *sent)
{
    buffer->length = px_min(whole.length - *sent, PX_PIECE_SIZE);
    memcpy(buffer->room + LWS_PRE, whole.bytes + *sent, buffer->length);
    *sent += buffer->length;
    return buffer->room + LWS_PRE;
}

/* Of the piece that comes after `sent` bytes. */
static inline enum lws_write_protocol px_frame_type(const px_message *message, size_t sent)
{
    return lws_write_ws_flags(message->kind == PX_TEXT_MESSAGE ? LWS_WRITE_TEXT : LWS_WRITE_BINARY,
                              sent == 0, message->content.length - sent <= PX_PIECE_SIZE);
}

/* Appends a piece that has come, and keeps a NUL after it. */
PX_MUST_USE static inline bool px_gather_piece(px_text *whole, px_span piece)
{
    char *room = px_text_room(whole, piece.length + 1);
    if (!room)
        return false;
    if (piece.length > 0)
        memcpy(room, piece.bytes, piece.length);
    room[piece.length] = '\0';
    whole->length += piece.length;
    return true;
}

#endif
