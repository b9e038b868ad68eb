/*
 * The loop, and who gets a connection. We listen and accept ourselves, since libwebsockets may bind
 * more than it is asked to, and does not say why it fails.
 */
#include "base/clock.h"
#include "base/memory.h"
#include "serve/gate/state.h"

#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>

enum {
    SPARE_DESCRIPTORS = 32, /* for the host's files and children */
    MOST_CALLERS = 1024,    /* connections beyond the doors' guests */
    AMPLE_DESCRIPTORS = 1 << 16,
    ACCEPTED_A_TURN = 64,
    READ_SIZE = 16 << 10,
    MOST_HEADER_BYTES = 16 << 10
};

static const double IDLE_IN_A_CROWD = 1; /* seconds */

static px_guest *first_guest(const px_gate *gate)
{
    return LIST_FIRST(&gate->guests);
}

static px_guest *guest_after(const px_guest *guest)
{
    return LIST_NEXT(guest, neighbours);
}

static void advance_clock(px_gate *gate)
{
    const double now = px_now();
    gate->clock += fmin(now - gate->turned, 2 * PX_SLOW_ROUND);
    gate->turned = now;
}

static void forget(px_guest *guest)
{
    px_guest_depart(guest, NULL);
    lws_set_opaque_user_data(guest->socket, NULL);
    LIST_REMOVE(guest, neighbours);
    guest->gate->guest_count--;
    free(guest);
}

static bool handle_guest(px_guest *guest, enum lws_callback_reasons event, px_span data)
{
    switch (event) {
    case LWS_CALLBACK_HTTP: return px_http_answer(guest);
    case LWS_CALLBACK_HTTP_WRITEABLE: return px_http_continue(guest);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return px_http_allow_upgrade(guest, data.bytes);
    case LWS_CALLBACK_ESTABLISHED: return px_guest_arrive(guest);
    case LWS_CALLBACK_RECEIVE: px_guest_read(guest, data); return true;
    case LWS_CALLBACK_RECEIVE_PONG: guest->stirred = guest->gate->clock; return true;
    case LWS_CALLBACK_SERVER_WRITEABLE: return px_guest_write(guest);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
    case LWS_CALLBACK_CLOSED: px_guest_depart(guest, NULL); return true;
    case LWS_CALLBACK_WSI_DESTROY: forget(guest); return true;
    default: return true;
    }
}

static int handle(struct lws *socket, enum lws_callback_reasons event, void *unused, void *bytes,
                  size_t length)
{
    (void)unused;
    if (event == LWS_CALLBACK_RAW_RX_FILE) {
        px_gate *gate = lws_context_user(lws_get_context(socket));
        gate->knocked = true;
        return 0;
    }
    px_guest *guest = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!guest)
        return 0;
    advance_clock(guest->gate);
    if (handle_guest(guest, event, (px_span){bytes, length}))
        return 0;
    px_guest_depart(guest, NULL);
    return -1;
}

static const struct lws_protocols PROTOCOLS[] = {
    {.name = "pessimax",
     .callback = handle,
     .rx_buffer_size = READ_SIZE,
     .tx_packet_size = PX_PIECE_SIZE},
    {0},
};

static void admit(px_gate *gate, int descriptor)
{
    /* What waits in the kernel can no longer be skipped for something newer. */
    const int on = 1, most_unsent = 2 * PX_PIECE_SIZE;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent, sizeof most_unsent);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);

    px_guest *guest = malloc(sizeof *guest);
    if (!guest) {
        close(descriptor);
        return;
    }
    *guest = (px_guest){.gate = gate, .door = PX_JOIN_DOOR, .since = gate->clock};
    guest->socket = lws_adopt_socket_vhost(gate->vhost, descriptor); /* closes it if it fails */
    if (!guest->socket) {
        free(guest);
        return;
    }
    lws_set_opaque_user_data(guest->socket, guest);
    LIST_INSERT_HEAD(&gate->guests, guest, neighbours);
    gate->guest_count++;
}

static bool is_full(const px_gate *gate)
{
    const size_t inside =
        gate->doors[PX_PANEL_DOOR].guest_count + gate->doors[PX_JOIN_DOOR].guest_count;
    return gate->guest_count >= px_min(gate->most_guests, inside + MOST_CALLERS);
}

/* Those who do nothing, and may know no secret, must not keep others out. */
static void evict_idlers(px_gate *gate)
{
    for (px_guest *guest = first_guest(gate); guest; guest = guest_after(guest)) {
        const bool expendable = guest->presence == PX_READER ? guest->door != PX_PANEL_DOOR
                                                             : !px_guest_is_with_host(guest);
        if (expendable && gate->clock - fmax(guest->since, guest->asked) > IDLE_IN_A_CROWD)
            px_guest_cut_off(guest, NULL);
    }
}

/* Callers wait in the kernel's queue meanwhile. */
static void set_deaf(px_gate *gate, bool deaf)
{
    for (size_t i = 0; gate->deaf != deaf && i < gate->listener_count; i++)
        lws_rx_flow_control(gate->listeners[i], !deaf);
    gate->deaf = deaf;
    if (deaf)
        px_hasten_round(gate);
}

/* Is false if there is no room for more. */
static bool accept_from(px_gate *gate, int listener)
{
    for (int i = 0; i < ACCEPTED_A_TURN; i++) {
        if (is_full(gate))
            return false;
        const int descriptor = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0)
            return errno == EAGAIN || errno == ECONNABORTED;
        admit(gate, descriptor);
    }
    return true;
}

static void answer_knocks(px_gate *gate)
{
    gate->knocked = false;
    for (size_t i = 0; i < gate->listener_count; i++)
        if (!accept_from(gate, lws_get_socket_fd(gate->listeners[i])))
            set_deaf(gate, true);
    if (gate->deaf)
        evict_idlers(gate);
}

static void make_round(px_gate *gate)
{
    gate->next_round = gate->clock + PX_SLOW_ROUND;
    set_deaf(gate, false);
    for (px_guest *guest = first_guest(gate); guest; guest = guest_after(guest))
        px_guest_look_at(guest);
}

/* The library runs what is due before it waits, so an alarm that is due must end that wait. */
static void ring(lws_sorted_usec_list_t *alarm)
{
    lws_cancel_service(lws_container_of(alarm, px_gate, alarm)->context);
}

void px_gate_turn(px_gate *gate, double seconds)
{
    advance_clock(gate);
    seconds = fmin(seconds, gate->next_round - gate->clock);
    if (seconds > 0) /* it rounds down to milliseconds */
        lws_sul_schedule(gate->context, 0, &gate->alarm, ring, (lws_usec_t)(1e6 * seconds) + 1000);
    lws_service(gate->context, seconds > 0 ? 0 : -1);
    lws_sul_cancel(&gate->alarm);

    advance_clock(gate);
    if (gate->knocked)
        answer_knocks(gate);
    if (gate->clock >= gate->next_round)
        make_round(gate);
}

void px_gate_drain(px_gate *gate, double seconds)
{
    while (gate->listener_count > 0)
        lws_set_timeout(gate->listeners[--gate->listener_count], PENDING_TIMEOUT_USER_OK,
                        LWS_TO_KILL_SYNC);
    for (px_guest *guest = first_guest(gate); guest; guest = guest_after(guest)) {
        if (guest->presence == PX_STRANGER)
            px_guest_cut_off(guest, NULL);
        else
            px_guest_dismiss(guest);
    }
    for (const double end = px_now() + seconds; gate->guest_count > 0 && px_now() < end;)
        px_gate_turn(gate, end - px_now());
}

/* The library makes a table as long as the limit, so a huge one is lowered. */
static size_t claim_descriptors(size_t wanted)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return wanted;
    const rlim_t before = limit.rlim_cur;
    limit.rlim_cur = px_min(px_max(wanted, px_min(before, AMPLE_DESCRIPTORS)), limit.rlim_max);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before;
}

/* Workers never take so many connections that no page or panel gets one. */
static bool share_descriptors(px_gate *gate, px_error *error)
{
    size_t *panels = &gate->doors[PX_PANEL_DOOR].rules.most_guests,
           *workers = &gate->doors[PX_JOIN_DOOR].rules.most_guests;
    const size_t count =
        claim_descriptors(px_min(*panels, AMPLE_DESCRIPTORS) + px_min(*workers, AMPLE_DESCRIPTORS) +
                          MOST_CALLERS + SPARE_DESCRIPTORS);
    if (count < 2 * (size_t)SPARE_DESCRIPTORS)
        return px_fail(error, "only %zu files may be open; raise that with ulimit -n", count);
    gate->most_guests = count - SPARE_DESCRIPTORS;
    const size_t eighth = gate->most_guests / 8;
    *panels = px_min(*panels, eighth);
    *workers = px_min(*workers, gate->most_guests - *panels - px_min(eighth, MOST_CALLERS));
    return true;
}

static bool make_link(px_gate *gate, px_door which, const px_address *address, px_error *error)
{
    px_doorway *door = &gate->doors[which];
    unsigned char bytes[PX_SECRET_BYTES];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        return px_fail(error, "cannot make a secret: %s", strerror(errno));
    char secret[sizeof door->secret];
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
    memcpy(door->secret, secret, sizeof secret);
    snprintf(door->link, sizeof door->link, "http://%s/%s/%s/", px_authority_of(address).text,
             px_door_name(which), secret);
    return true;
}

static bool start_library(px_gate *gate, px_error *error)
{
    static const lws_retry_bo_t no_pings = {0}; /* guest.c has its own, which cost less */
    const struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .options = LWS_SERVER_OPTION_VALIDATE_UTF8 | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .gid = -1,
        .uid = -1,
        .user = gate,
        .pt_serv_buf_size = READ_SIZE,
        .max_http_header_data = MOST_HEADER_BYTES,
        .retry_and_idle_policy = &no_pings,
    };
    /* It has SIGPIPE ignored, though it sends without raising that. */
    struct sigaction on_pipe;
    sigaction(SIGPIPE, NULL, &on_pipe);
    lws_set_log_level(0, NULL);
    gate->context = lws_create_context(&settings);
    sigaction(SIGPIPE, &on_pipe, NULL);
    gate->vhost = gate->context ? lws_create_vhost(gate->context, &settings) : NULL;
    return gate->vhost || px_fail(error, "cannot start libwebsockets");
}

/* The library tells us when they can be read, and closes them. */
static bool hand_over(px_gate *gate, px_listeners *listeners, px_error *error)
{
    while (listeners->count > 0) {
        const lws_sock_file_fd_type file = {.filefd = listeners->sockets[--listeners->count]};
        struct lws *adopted = lws_adopt_descriptor_vhost(gate->vhost, LWS_ADOPT_RAW_FILE_DESC, file,
                                                         PROTOCOLS[0].name, NULL);
        if (!adopted)
            return px_fail_memory(error);
        gate->listeners[gate->listener_count++] = adopted;
    }
    return true;
}

px_gate *px_gate_open(const px_gate_settings *settings, px_error *error)
{
    px_gate *gate = px_allocate(sizeof *gate, error);
    if (!gate)
        return NULL;
    gate->host = settings->host;
    gate->turned = px_now();
    for (px_door door = 0; door < PX_DOORS; door++)
        gate->doors[door].rules = settings->rules[door];

    PX_AUTO(px_listeners) listeners = {0};
    if (!px_listen(settings->address, &listeners, error) || !share_descriptors(gate, error) ||
        !make_link(gate, PX_PANEL_DOOR, &listeners.address, error) ||
        !make_link(gate, PX_JOIN_DOOR, &listeners.address, error) || !start_library(gate, error) ||
        !hand_over(gate, &listeners, error)) {
        px_gate_free(gate);
        return NULL;
    }
    gate->local = listeners.local;
    return gate;
}

const char *px_gate_link(const px_gate *gate, px_door door)
{
    return gate->doors[door].link;
}

bool px_gate_is_local(const px_gate *gate)
{
    return gate->local;
}

void px_gate_free(px_gate *gate)
{
    if (!gate)
        return;
    /* The host hears of all while the library can still wake the others. */
    for (px_guest *guest = first_guest(gate), *next; guest; guest = next) {
        next = guest_after(guest);
        forget(guest);
    }
    if (gate->context)
        lws_context_destroy(gate->context);
    free(gate);
}
