#include "serve/gate/line.h"

#include "base/clock.h"
#include "base/memory.h"
#include "serve/gate/address.h"
#include "serve/gate/library.h"
#include "serve/gate/pieces.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { PATH_SIZE = 1024, READ_SIZE = 64 << 10, LONGEST_MESSAGE = 1 << 30, DESCRIPTORS = 8 };

static const double TO_CLOSE = 1, LONGEST_WAIT = 3600; /* seconds */

typedef struct {
    px_message **items;
    size_t count, capacity;
} queue;

typedef struct {
    px_address address;
    bool secure;
    char path[PATH_SIZE];
} destination;

struct px_line {
    struct lws_context *context;
    struct lws *socket;
    lws_sorted_usec_list_t alarm;

    enum { DIALLING, OPEN, CLOSING, ENDED } state;
    px_authority server;
    px_error ending;
    bool hopeless;

    queue inbox, outbox;
    px_text incoming;
    size_t sent; /* of the first in the outbox */
    px_piece_buffer buffer;
};

/* Frees the message if it fails. */
static bool enqueue(queue *messages, px_message *message)
{
    if (!message || !px_reserve(&messages->items, &messages->capacity, messages->count + 1,
                                sizeof(px_message *))) {
        px_message_free(message);
        return false;
    }
    messages->items[messages->count++] = message;
    return true;
}

static px_message *dequeue(queue *messages)
{
    if (messages->count == 0)
        return NULL;
    px_message *first = messages->items[0];
    memmove(messages->items, messages->items + 1, --messages->count * sizeof(px_message *));
    return first;
}

static void queue_free(queue *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        px_message_free(messages->items[i]);
    free(messages->items);
}

static bool parse_link(const char *link, destination *to)
{
    static const char *const schemes[] = {"http://", "https://", "ws://", "wss://"};
    size_t scheme = 0;
    while (scheme < PX_LENGTH(schemes) && !px_span_starts(px_span_of(link), schemes[scheme]))
        scheme++;
    if (scheme == PX_LENGTH(schemes))
        return false;
    to->secure = scheme % 2 == 1;

    const char *authority = link + strlen(schemes[scheme]), *path = strchr(authority, '/');
    if (!path || !px_parse_address((px_span){authority, (size_t)(path - authority)}, &to->address))
        return false;
    if (to->address.port == PX_NO_PORT)
        to->address.port = to->secure ? 443 : 80;

    const int length = (int)strcspn(path, "?#");
    for (int i = 0; i < length; i++)
        if (path[i] <= ' ' || path[i] > '~')
            return false;
    return snprintf(to->path, sizeof to->path, "%.*s%ssocket", length, path,
                    path[length - 1] == '/' ? "" : "/") < PATH_SIZE;
}

/* The first cause is the one to tell. Is false, to close the socket. */
static bool note_ending(px_line *line, const char *cause)
{
    if (line->ending.status == PX_OK)
        px_error_set(&line->ending, PX_FAILED, "%s: %s", line->server.text, cause);
    return false;
}

static void note_refusal(px_line *line, unsigned status, const char *detail)
{
    char cause[PX_MESSAGE_SIZE / 2];
    line->hopeless |= status >= 200 && status < 500 && status != 408 && status != 429;
    if (status == HTTP_STATUS_NOT_FOUND)
        snprintf(cause, sizeof cause,
                 "the server does not know this link; a link holds only until its server ends");
    else if (status == HTTP_STATUS_SERVICE_UNAVAILABLE)
        snprintf(cause, sizeof cause, "the server is full or unavailable");
    else if (status != 0)
        snprintf(cause, sizeof cause, "the answer is HTTP status %u, and no WebSocket", status);
    else if (strstr(detail, "SSL"))
        snprintf(cause, sizeof cause, "TLS has failed; without a proxy, a link starts with http:");
    else if (strstr(detail, "Unable to connect"))
        snprintf(cause, sizeof cause, "cannot connect; is the server running, and within reach?");
    else
        snprintf(cause, sizeof cause, "cannot connect (%s)", detail);
    note_ending(line, cause);
}

/* A closing frame has two bytes of status, and then any reason. */
static void note_farewell(px_line *line, px_span frame)
{
    if (frame.length <= 2)
        return;
    char cause[PX_MESSAGE_SIZE / 2];
    snprintf(cause, sizeof cause, "the server has closed the connection: %s",
             px_excerpt_of(px_span_after(frame, 2)).text);
    note_ending(line, cause);
}

static bool read_piece(px_line *line, px_span piece)
{
    px_lws.validity_confirmed(line->socket);
    if (line->incoming.length + piece.length > LONGEST_MESSAGE)
        return note_ending(line, "a message is too long");
    if (!px_gather_piece(&line->incoming, piece))
        return note_ending(line, "out of memory");
    if (px_lws.remaining_packet_payload(line->socket) > 0 ||
        !px_lws.is_final_fragment(line->socket))
        return true;
    const px_message_kind kind =
        px_lws.frame_is_binary(line->socket) ? PX_BINARY_MESSAGE : PX_TEXT_MESSAGE;
    return enqueue(&line->inbox, px_message_take(kind, &line->incoming)) ||
           note_ending(line, "out of memory");
}

static bool write_piece(px_line *line)
{
    if (line->outbox.count == 0) {
        if (line->state == CLOSING)
            px_lws.close_reason(line->socket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return line->state != CLOSING;
    }
    const px_span whole = px_text_span(&line->outbox.items[0]->content);
    const enum lws_write_protocol type = px_frame_type(line->outbox.items[0], line->sent);
    unsigned char *piece = px_cut_piece(&line->buffer, whole, &line->sent);
    if (line->sent == whole.length) {
        px_message_free(dequeue(&line->outbox));
        line->sent = 0;
    }
    px_lws.callback_on_writable(line->socket);
    return px_lws.write(line->socket, piece, line->buffer.length, type) >= 0;
}

static void hang_up(px_line *line)
{
    note_ending(line, "the connection has ended");
    line->state = ENDED;
    px_lws.cancel_service(line->context); /* this may have been a timer, before the wait */
}

static bool handle_event(px_line *line, struct lws *socket, enum lws_callback_reasons event,
                         px_span data)
{
    switch (event) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        line->socket = socket;
        line->state = OPEN;
        return true;
    case LWS_CALLBACK_CLIENT_RECEIVE: return read_piece(line, data);
    case LWS_CALLBACK_CLIENT_WRITEABLE: return write_piece(line);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: note_farewell(line, data); return true;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        note_refusal(line, px_lws.http_client_http_response(socket),
                     data.bytes ? data.bytes : "no answer");
        hang_up(line);
        return true;
    case LWS_CALLBACK_CLIENT_CLOSED: hang_up(line); return true;
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        if (data.length > 0) /* which stands for OpenSSL's approval */
            return true;
        line->hopeless = true;
        return note_ending(line, "its certificate is for another host, out of date, or from an "
                                 "unknown issuer; $SSL_CERT_FILE may name the issuer's");
    default: return true;
    }
}

static int handle(struct lws *socket, enum lws_callback_reasons event, void *unused, void *bytes,
                  size_t length)
{
    (void)unused;
    px_line *line = socket ? px_lws.wsi_user(socket) : NULL;
    return !line || handle_event(line, socket, event, (px_span){bytes, length}) ? 0 : -1;
}

/* OpenSSL writes with write(), which raises SIGPIPE. */
typedef struct {
    sigset_t pipe, before;
} shelter;

static void take_shelter(shelter *signals)
{
    sigemptyset(&signals->pipe);
    sigaddset(&signals->pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals->pipe, &signals->before);
}

static void shelter_free(const shelter *signals)
{
    sigtimedwait(&signals->pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &signals->before, NULL);
}

static void ring(lws_sorted_usec_list_t *alarm)
{
    const px_line *line = lws_container_of(alarm, px_line, alarm);
    px_lws.cancel_service(line->context);
}

/* Waits once. Is false if the end has come, or a signal. */
static bool turn(px_line *line, double end)
{
    const double seconds = fmin(end - px_now(), LONGEST_WAIT);
    if (seconds > 0)
        px_lws.sul_schedule(line->context, 0, &line->alarm, ring,
                            (lws_usec_t)(1e6 * seconds) + 1000);
    errno = 0;
    px_lws.service(line->context, seconds > 0 ? 0 : -1);
    const bool interrupted = errno == EINTR;
    px_lws.sul_cancel(&line->alarm);
    return !interrupted && px_now() < end;
}

static bool start_library(px_line *line, bool secure, px_error *error)
{
    static const struct lws_protocols protocols[] = {
        {.name = "pessimax", .callback = handle, .rx_buffer_size = READ_SIZE},
        {0},
    };
    static const lws_retry_bo_t pings = {.secs_since_valid_ping = 30,
                                         .secs_since_valid_hangup = 90};
    const struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .gid = -1,
        .uid = -1,
        .http_proxy_address = "", /* it would obey $http_proxy, but not $no_proxy */
        .fd_limit_per_thread = DESCRIPTORS,
        .pt_serv_buf_size = READ_SIZE,
        .retry_and_idle_policy = &pings,
    };
    struct sigaction on_pipe;
    sigaction(SIGPIPE, NULL, &on_pipe);
    px_lws.set_log_level(0, NULL);
    line->context = px_lws.create_context(&settings);
    sigaction(SIGPIPE, &on_pipe, NULL);
    return line->context || px_fail(error, "cannot start libwebsockets");
}

static bool dial(px_line *line, const destination *to, double seconds, px_error *error)
{
    PX_AUTO(shelter) signals = {0};
    take_shelter(&signals);
    const double end = px_now() + seconds;
    const struct lws_client_connect_info call = {
        .context = line->context,
        .address = to->address.host,
        .port = to->address.port,
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (to->secure ? LCCSCF_USE_SSL : 0),
        .path = to->path,
        .host = line->server.text,
        .alpn = "http/1.1",
        .local_protocol_name = "pessimax",
        .userdata = line,
    };
    if (!px_lws.client_connect_via_info(&call)) {
        note_ending(line, "cannot find or reach this host");
        line->state = ENDED;
    }
    while (line->state == DIALLING && turn(line, end))
        continue;
    if (line->socket)
        return true;
    note_ending(line, "there is no answer");
    *error = line->ending;
    return false;
}

px_line *px_line_open(const char *link, double seconds, bool *hopeless, px_error *error)
{
    destination to;
    *hopeless = true;
    if (!parse_link(link, &to)) {
        px_error_set(error, PX_USAGE, "a link is of the form http://HOST:PORT/join/SECRET/");
        return NULL;
    }
    px_line *line = px_allocate(sizeof *line, error);
    if (!line)
        return NULL;
    line->server = px_authority_of(&to.address);
    if (px_load_websockets(error) && start_library(line, to.secure, error)) {
        const bool open = dial(line, &to, seconds, error);
        *hopeless = line->hopeless;
        if (open)
            return line;
    }
    px_line_free(line);
    return NULL;
}

bool px_line_send(px_line *line, px_message_kind kind, px_span content, px_error *error)
{
    if (line->state != OPEN)
        return true;
    px_lws.callback_on_writable(line->socket);
    return enqueue(&line->outbox, px_message_copy(kind, content)) || px_fail_memory(error);
}

bool px_line_receive(px_line *line, double seconds, px_message **message, px_error *error)
{
    PX_AUTO(shelter) signals = {0};
    take_shelter(&signals);
    const double end = px_now() + seconds;
    for (bool waits = true; waits && line->inbox.count == 0 && line->state == OPEN;)
        waits = turn(line, end);
    *message = dequeue(&line->inbox);
    if (*message || line->state == OPEN)
        return true;
    *error = line->ending;
    return false;
}

void px_line_free(px_line *line)
{
    if (!line)
        return;
    PX_AUTO(shelter) signals = {0};
    take_shelter(&signals);
    if (line->state == OPEN) {
        line->state = CLOSING;
        px_lws.callback_on_writable(line->socket);
        for (const double end = px_now() + TO_CLOSE; line->state == CLOSING && turn(line, end);)
            continue;
    }
    if (line->context)
        px_lws.context_destroy(line->context);
    queue_free(&line->inbox);
    queue_free(&line->outbox);
    px_text_free(&line->incoming);
    free(line);
}
