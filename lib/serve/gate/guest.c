/* A guest's messages in both directions, and the limits on them. */
#include "serve/gate/state.h"

#include <math.h>

/* Seconds. A ping also keeps a proxy from closing a quiet connection. */
static const double TO_ASK = 10, TO_LEAVE = 5, BEFORE_PING = 20, TO_STIR = 60, SAVINGS = 1;

enum {
    PIECE_TOLL = 64,      /* bytes, so that empty fragments are not free */
    KEPT_BUFFER = 4 << 10 /* a larger one is freed after its message */
};

static px_doorway *door_of(const px_guest *guest)
{
    return &guest->gate->doors[guest->door];
}

static void throttle(px_guest *guest, bool throttled)
{
    if (guest->throttled != throttled)
        lws_rx_flow_control(guest->socket, !throttled);
    guest->throttled = throttled;
    if (throttled)
        px_hasten_round(guest->gate);
}

void px_guest_depart(px_guest *guest, const char *reason)
{
    const bool known = px_guest_is_with_host(guest);
    px_guest_become(guest, PX_DEPARTED);
    guest->wants_room = false;
    if (known) {
        door_of(guest)->guest_count--;
        door_of(guest)->unfinished_bytes -= guest->incoming.length;
    }
    if (known && guest->visit)
        guest->gate->host.leave(guest->gate->host.context, guest->visit, reason);
    px_text_free(&guest->incoming);
    px_message_free(guest->outgoing);
    guest->outgoing = NULL;
}

void px_guest_cut_off(px_guest *guest, const char *reason)
{
    px_guest_depart(guest, reason);
    shutdown(lws_get_socket_fd(guest->socket), SHUT_RDWR); /* the library would wait for the peer */
}

/*
 * The closing frame waits for our turn to write. Told to close while it reads, the library loses
 * its place among the frames, and lets a ping overwrite the status.
 */
static void see_off(px_guest *guest, enum lws_close_status status, const char *reason)
{
    throttle(guest, false);
    px_guest_depart(guest, reason);
    guest->farewell = (px_farewell){status, reason};
    lws_callback_on_writable(guest->socket);
}

/* Is false, which has the library send the closing frame. */
static bool say_farewell(px_guest *guest)
{
    const char *reason = guest->farewell.reason;
    lws_close_reason(guest->socket, guest->farewell.status, (unsigned char *)reason,
                     reason ? strlen(reason) : 0);
    guest->farewell = (px_farewell){0};
    return false;
}

bool px_guest_arrive(px_guest *guest)
{
    const px_gate *gate = guest->gate;
    px_guest_become(guest, PX_VISITOR);
    guest->rules = door_of(guest)->rules;
    guest->spoke = guest->stirred = gate->clock;
    guest->messages_paid = guest->bytes_paid = -INFINITY;
    door_of(guest)->guest_count++;
    guest->visit = gate->host.arrive(gate->host.context, guest, guest->door);
    if (!guest->visit)
        px_guest_dismiss(guest);
    return true;
}

static void charge(const px_guest *guest, double *paid, double amount, double rate)
{
    if (rate > 0)
        *paid = fmax(*paid, guest->gate->clock - SAVINGS) + amount / rate;
}

static bool is_in_debt(const px_guest *guest)
{
    return fmax(guest->messages_paid, guest->bytes_paid) > guest->gate->clock;
}

static void deliver(px_guest *guest, px_message_kind kind)
{
    const px_host *host = &guest->gate->host;
    door_of(guest)->unfinished_bytes -= guest->incoming.length;
    charge(guest, &guest->messages_paid, 1, guest->rules.messages_a_second);
    host->receive(host->context, guest->visit, kind, &guest->incoming);
    if (guest->incoming.capacity > KEPT_BUFFER)
        px_text_free(&guest->incoming);
    guest->incoming.length = 0;
}

/* A short message always has room, or those who hoard would cost all others their connections. */
static bool has_room_for(const px_guest *guest, size_t length)
{
    const px_doorway *door = door_of(guest);
    return length <= guest->rules.most_text ||
           door->unfinished_bytes - guest->incoming.length + length <= door->rules.most_unfinished;
}

void px_guest_read(px_guest *guest, px_span piece)
{
    if (guest->presence != PX_VISITOR)
        return;
    const bool binary = lws_frame_is_binary(guest->socket);
    const size_t most = binary ? guest->rules.most_binary : guest->rules.most_text,
                 length = guest->incoming.length + piece.length,
                 announced = lws_remaining_packet_payload(guest->socket);
    if (length > most || announced > most - length) {
        see_off(guest, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "a message is too long");
        return;
    }
    if (!has_room_for(guest, length) || !px_gather_piece(&guest->incoming, piece)) {
        see_off(guest, LWS_CLOSE_STATUS_UNEXPECTED_CONDITION, "there is no memory for a message");
        return;
    }
    door_of(guest)->unfinished_bytes += piece.length;

    guest->spoke = guest->stirred = guest->gate->clock;
    charge(guest, &guest->bytes_paid, (double)(piece.length + PIECE_TOLL),
           guest->rules.bytes_a_second);
    if (announced == 0 && lws_is_final_fragment(guest->socket))
        deliver(guest, binary ? PX_BINARY_MESSAGE : PX_TEXT_MESSAGE);
    if (guest->presence == PX_VISITOR && is_in_debt(guest))
        throttle(guest, true);
}

void px_guest_ask_for_room(px_guest *guest)
{
    if (guest->wants_room)
        return;
    guest->wants_room = true;
    guest->asked = guest->gate->clock;
    lws_callback_on_writable(guest->socket);
}

static bool send_piece(px_guest *guest)
{
    px_piece_buffer *buffer = &guest->gate->buffer;
    const px_span whole = px_text_span(&guest->outgoing->content);
    const enum lws_write_protocol type = px_frame_type(guest->outgoing, guest->sent);
    if (guest->sent > 0)
        guest->spoke = guest->stirred = guest->gate->clock;
    unsigned char *piece = px_cut_piece(buffer, whole, &guest->sent);
    if (guest->sent == whole.length) {
        px_message_free(guest->outgoing);
        guest->outgoing = NULL;
        guest->sent = 0;
    }
    return lws_write(guest->socket, piece, buffer->length, type) >= 0;
}

static bool send_ping(px_guest *guest)
{
    size_t sent = 0;
    guest->owed_ping = false;
    unsigned char *piece = px_cut_piece(&guest->gate->buffer, px_span_of("?"), &sent);
    return lws_write(guest->socket, piece, sent, LWS_WRITE_PING) >= 0;
}

bool px_guest_write(px_guest *guest)
{
    const px_host *host = &guest->gate->host;
    if (guest->farewell.status != LWS_CLOSE_STATUS_NOSTATUS)
        return say_farewell(guest);
    if (!px_guest_is_with_host(guest))
        return true;
    guest->wants_room = false;
    if (guest->owed_ping && !send_ping(guest))
        return false;
    for (int i = 0; i < PX_PIECES_A_TURN; i++) {
        if (i > 0 && lws_send_pipe_choked(guest->socket))
            break;
        if (!guest->outgoing && guest->visit)
            guest->outgoing = host->next(host->context, guest->visit);
        if (!guest->outgoing && guest->presence == PX_DISMISSED)
            see_off(guest, LWS_CLOSE_STATUS_NORMAL, NULL);
        if (!guest->outgoing)
            return true;
        if (!send_piece(guest))
            return false;
    }
    px_guest_ask_for_room(guest);
    return true;
}

static void look_at_visitor(px_guest *guest)
{
    const double now = guest->gate->clock;
    if (guest->throttled) {
        guest->spoke = guest->stirred = now;
        throttle(guest, is_in_debt(guest));
    } else if (guest->rules.patience > 0 && now - guest->spoke > guest->rules.patience) {
        px_guest_cut_off(guest, "it has been silent for too long");
    } else if (now - guest->stirred > TO_STIR) {
        px_guest_cut_off(guest, "it does not answer");
    } else if (now - fmax(guest->stirred, guest->pinged) > BEFORE_PING) {
        guest->owed_ping = true;
        guest->pinged = now;
        px_guest_ask_for_room(guest);
    }
}

void px_guest_look_at(px_guest *guest)
{
    const double now = guest->gate->clock, patience = guest->rules.patience;
    const double to_read = patience > 0 ? fmin(patience, TO_STIR) : TO_STIR;
    if (guest->wants_room && now - guest->asked > to_read)
        px_guest_cut_off(guest, "it does not read what it is sent");
    else if (guest->presence == PX_VISITOR)
        look_at_visitor(guest);
    else if (guest->presence != PX_READER &&
             now - guest->since > (guest->presence == PX_STRANGER ? TO_ASK : TO_LEAVE))
        px_guest_cut_off(guest, NULL);
}

void px_guest_wake(px_guest *guest)
{
    if (px_guest_is_with_host(guest))
        px_guest_ask_for_room(guest);
}

void px_guest_dismiss(px_guest *guest)
{
    if (guest->presence != PX_VISITOR)
        return;
    px_guest_become(guest, PX_DISMISSED);
    px_guest_ask_for_room(guest);
}

px_house_rules *px_guest_rules(px_guest *guest)
{
    return &guest->rules;
}
