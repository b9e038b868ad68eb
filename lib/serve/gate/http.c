/* Who may have what. A connection carries one request. */
#include "serve/gate/state.h"
#include "serve/gate/web.h"

#include <stdio.h>

enum { PATH_SIZE = 256, HEADER_SIZE = PX_HOST_SIZE + 32 };

typedef struct {
    const char *status, *type;
    size_t length;
    const char *extra; /* headers, or NULL */
} reply;

static const char PLAIN_TEXT[] = "text/plain; charset=utf-8";

static const char *type_of(const char *name)
{
    static const struct {
        const char *suffix, *type;
    } types[] = {
        {".css", "text/css; charset=utf-8"},   {".csv", "text/csv; charset=utf-8"},
        {".html", "text/html; charset=utf-8"}, {".js", "text/javascript; charset=utf-8"},
        {".json", "application/json"},         {".svg", "image/svg+xml"},
        {".wasm", "application/wasm"},
    };
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < PX_LENGTH(types); i++)
        if (strcmp(suffix, types[i].suffix) == 0)
            return types[i].type;
    return "application/octet-stream";
}

/* A new socket has room for this. */
static bool send_head(px_guest *guest, reply head, const char *short_body)
{
    unsigned char *start = guest->gate->buffer.room + LWS_PRE;
    const int length = snprintf(
        (char *)start, PX_PIECE_SIZE,
        "HTTP/1.1 %s\r\n"
        "Content-Type: %s\r\n"
        "Content-Length: %zu\r\n"
        "Connection: close\r\n"
        "Cache-Control: no-store\r\n"
        "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "
        "style-src 'self'; img-src 'self' data:; worker-src 'self'; connect-src 'self'%s; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"
        "Cross-Origin-Resource-Policy: same-origin\r\n"
        "Referrer-Policy: no-referrer\r\n"
        "X-Content-Type-Options: nosniff\r\n"
        "X-Frame-Options: DENY\r\n"
        "%s\r\n%s",
        head.status, head.type, head.length, guest->door == PX_PANEL_DOOR ? " http: https:" : "",
        head.extra ? head.extra : "", short_body);
    return lws_write(guest->socket, start, (size_t)length, LWS_WRITE_HTTP_HEADERS) >= 0;
}

static bool wants_head_only(const px_guest *guest)
{
    return lws_hdr_total_length(guest->socket, WSI_TOKEN_HEAD_URI) > 0;
}

/* Is false, since that is the end of the connection. */
static bool refuse(px_guest *guest, const char *status, const char *why)
{
    send_head(guest, (reply){status, PLAIN_TEXT, strlen(why), NULL},
              wants_head_only(guest) ? "" : why);
    return false;
}

static bool refuse_as_unknown(px_guest *guest)
{
    return refuse(guest, "404 Not Found",
                  "There is nothing here. A link holds only until its server ends.\n");
}

static bool is_secret(const char *text, const char *secret)
{
    return strnlen(text, PX_SECRET_LENGTH) == PX_SECRET_LENGTH &&
           lws_timingsafe_bcmp(text, secret, PX_SECRET_LENGTH) == 0;
}

/* Sets the guest's door and returns what follows /DOOR/SECRET in its path; or returns NULL. */
static const char *unlock(px_guest *guest, char path[PATH_SIZE])
{
    const enum lws_token_indexes method =
        wants_head_only(guest) ? WSI_TOKEN_HEAD_URI : WSI_TOKEN_GET_URI;
    if (lws_hdr_copy(guest->socket, path, PATH_SIZE, method) <= 0)
        return NULL;
    for (px_door door = 0; door < PX_DOORS; door++) {
        char start[sizeof "/panel/"];
        const int length = snprintf(start, sizeof start, "/%s/", px_door_name(door));
        if (px_span_starts(px_span_of(path), start) &&
            is_secret(path + length, guest->gate->doors[door].secret)) {
            guest->door = door;
            return path + length + PX_SECRET_LENGTH;
        }
    }
    return NULL;
}

/* Pages use relative URLs, which need the last slash. */
static bool redirect_to_folder(px_guest *guest)
{
    char location[sizeof "Location: /\r\n" + PX_SECRET_LENGTH];
    snprintf(location, sizeof location, "Location: %s/\r\n",
             guest->gate->doors[guest->door].secret);
    send_head(guest, (reply){"302 Found", PLAIN_TEXT, 0, location}, "");
    return false;
}

static bool send_file(px_guest *guest, const char *name, px_span content, const char *extra)
{
    if (!send_head(guest, (reply){"200 OK", type_of(name), content.length, extra}, "") ||
        wants_head_only(guest))
        return false;
    px_guest_become(guest, PX_READER);
    guest->body = content;
    lws_set_timeout(guest->socket, NO_PENDING_TIMEOUT, 0); /* it has time while it reads */
    px_guest_ask_for_room(guest);
    return true;
}

static bool send_download(px_guest *guest, const char *name)
{
    const px_host *host = &guest->gate->host;
    guest->outgoing = host->download(host->context, name);
    if (!guest->outgoing)
        return refuse(guest, "404 Not Found", "There is nothing to download yet.\n");
    return send_file(guest, name, px_text_span(&guest->outgoing->content),
                     "Content-Disposition: attachment\r\n");
}

bool px_http_answer(px_guest *guest)
{
    if (guest->presence != PX_STRANGER)
        return false;
    char path[PATH_SIZE], page[sizeof "panel.html"];
    const char *rest = unlock(guest, path);
    if (rest && rest[0] == '\0')
        return redirect_to_folder(guest);
    if (!rest || rest[0] != '/')
        return refuse_as_unknown(guest);

    snprintf(page, sizeof page, "%s.html", px_door_name(guest->door));
    const char *name = rest[1] ? rest + 1 : page;
    if (guest->door == PX_PANEL_DOOR &&
        (strcmp(name, "flows.csv") == 0 || strcmp(name, "stats.json") == 0))
        return send_download(guest, name);
    for (const px_web_file *file = px_web_files; file->name; file++)
        if (strcmp(name, file->name) == 0)
            return send_file(guest, name, file->content, NULL);
    return refuse_as_unknown(guest);
}

bool px_http_continue(px_guest *guest)
{
    if (guest->presence != PX_READER)
        return true;
    guest->wants_room = false;
    if (guest->sent == guest->body.length)
        return false;
    px_piece_buffer *buffer = &guest->gate->buffer;
    for (int i = 0; i < PX_PIECES_A_TURN && guest->sent < guest->body.length; i++) {
        if (i > 0 && lws_send_pipe_choked(guest->socket))
            break;
        unsigned char *piece = px_cut_piece(buffer, guest->body, &guest->sent);
        if (lws_write(guest->socket, piece, buffer->length, LWS_WRITE_HTTP) < 0)
            return false;
    }
    px_guest_ask_for_room(guest);
    return true;
}

static bool parse_with_port(px_span text, int usual_port, px_address *address)
{
    if (!px_parse_address(text, address))
        return false;
    if (address->port == PX_NO_PORT)
        address->port = usual_port;
    return true;
}

/* Browsers say whose page asks; other clients need not. A proxy may have changed the scheme. */
static bool is_from_our_page(struct lws *socket)
{
    if (lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN) == 0)
        return true;
    char origin[HEADER_SIZE], host[HEADER_SIZE];
    if (lws_hdr_copy(socket, origin, sizeof origin, WSI_TOKEN_ORIGIN) <= 0 ||
        lws_hdr_copy(socket, host, sizeof host, WSI_TOKEN_HOST) <= 0)
        return false;
    const bool secure = px_span_starts(px_span_of(origin), "https://");
    const char *scheme = secure ? "https://" : "http://";
    const int usual_port = secure ? 443 : 80;
    px_address theirs, ours;
    return px_span_starts(px_span_of(origin), scheme) &&
           parse_with_port(px_span_of(origin + strlen(scheme)), usual_port, &theirs) &&
           parse_with_port(px_span_of(host), usual_port, &ours) && theirs.port == ours.port &&
           px_span_equal_caseless(px_span_of(theirs.host), px_span_of(ours.host));
}

bool px_http_allow_upgrade(px_guest *guest, const char *protocol)
{
    if (guest->presence != PX_STRANGER)
        return false;
    char path[PATH_SIZE];
    const char *rest = unlock(guest, path);
    if (!rest || strcmp(rest, "/socket") != 0 ||
        !px_span_equal_caseless(px_span_of(protocol), px_span_of("websocket")))
        return refuse_as_unknown(guest);
    if (!is_from_our_page(guest->socket))
        return refuse(guest, "403 Forbidden",
                      "The Origin is not the Host. A proxy must pass the Host header on.\n");
    const px_doorway *door = &guest->gate->doors[guest->door];
    return door->guest_count < door->rules.most_guests ||
           refuse(guest, "503 Service Unavailable", "The server is full.\n");
}
