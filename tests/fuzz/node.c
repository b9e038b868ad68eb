/*
 * What bpso-serve is sent. Each part is a verb, a guest's digit and any message. Guests 0 and 1 are
 * panels, and the others workers. No socket is opened: this file plays the gate, and the bounder.
 */
#include "flow/glpk/language.h"
#include "fuzz.h"
#include "plan.h"
#include "serve/node/control.h"
#include "serve/node/json.h"
#include "serve/worker/hub.h"

#include <stdlib.h>

enum { PANELS = 2, GUESTS = 6, MOST_STEPS = 40 };
enum { TEXT = 't', BINARY = 'b', RETURN = 'r', LEAVE = 'l', DOWNLOAD = 'd', LOAD = 'o', END = 'e' };

struct px_guest {
    void *visit;
    px_house_rules rules;
    bool is_present, is_awake, is_dismissed;
    px_hub hub;     /* of the problem that it has been sent */
    char token[64]; /* of its last welcome */
};

typedef struct {
    px_control *control;
    px_gate_settings gate;
    px_guest guests[GUESTS];
    plan *plan;
} house;

/* These four keep flow/bound/child.c out of the program, since a fork takes longer than all else.
 */
px_bound_child *px_bound_child_new(const px_digraph *digraph, const px_routing *start,
                                   px_error *error)
{
    (void)digraph, (void)start;
    return px_allocate(1, error);
}

px_bound_news px_bound_child_exchange(px_bound_child *child, const px_routing *best)
{
    (void)child;
    return (px_bound_news){.bound = fmin(best->cost, 0)};
}

void px_bound_child_pause(px_bound_child *child, bool is_paused)
{
    (void)child, (void)is_paused;
}

void px_bound_child_free(px_bound_child *child)
{
    free(child);
}

static void wake(px_guest *guest)
{
    EXPECT(guest->is_present, "a guest who has left is woken");
    guest->is_awake = true;
}

static void dismiss(px_guest *guest)
{
    wake(guest);
    guest->is_dismissed = true;
}

static px_house_rules *rules_of(px_guest *guest)
{
    return &guest->rules;
}

static bool write_flows(void *context, px_text *text, px_error *error)
{
    (void)context;
    px_text_put(text, "from,to,flow\n");
    return px_text_check(text, error);
}

/* A worker's own code must accept all that the node sends. */
static void read_message(px_guest *guest, const px_message *message)
{
    const px_span content = px_text_span(&message->content);
    if (message->kind == PX_TEXT_MESSAGE) {
        PX_AUTO_POINTER(px_json) json = px_json_parse(content, &failure);
        px_span token = px_span_of("");
        EXPECT(is_utf8(content) && json && px_json_get_text(json, "token", &token, &failure),
               "the node sends %.*s", (int)content.length, content.bytes);
        if (token.length > 0 && token.length < sizeof guest->token)
            *(char *)mempcpy(guest->token, token.bytes, token.length) = '\0';
        return;
    }
    px_packet packet;
    MUST(px_decode_packet(content, &packet, &failure));
    if (packet.kind == PX_PACKET_PROBLEM) {
        px_hub_free(&guest->hub);
        guest->hub = (px_hub){0};
        MUST(px_hub_open(&guest->hub, &packet, &failure));
    } else {
        EXPECT(packet.problem == guest->hub.problem, "a best comes before its problem");
        MUST(px_hub_hear(&guest->hub, &packet, &failure));
    }
}

static void leave(const px_host *host, px_guest *guest)
{
    if (guest->visit)
        host->leave(host->context, guest->visit, NULL);
    guest->visit = NULL;
    guest->is_present = guest->is_awake = guest->is_dismissed = false;
}

static void deliver(house *h)
{
    const px_host *host = &h->gate.host;
    for (px_guest *guest = h->guests; guest < h->guests + GUESTS; guest++) {
        for (px_message *m; guest->is_awake && (m = host->next(host->context, guest->visit));) {
            read_message(guest, m);
            px_message_free(m);
        }
        guest->is_awake = false;
        if (guest->is_dismissed)
            leave(host, guest);
    }
}

/* The gate lets through no text but UTF-8, and nothing that is too long. */
static void send(house *h, px_guest *guest, px_message_kind kind, px_span message)
{
    const px_host *host = &h->gate.host;
    if (!guest->visit) {
        const px_door door = guest < h->guests + PANELS ? PX_PANEL_DOOR : PX_JOIN_DOOR;
        guest->rules = h->gate.rules[door];
        guest->is_present = true;
        guest->visit = host->arrive(host->context, guest, door);
    }
    if (kind == PX_TEXT_MESSAGE && (!is_utf8(message) || message.length > guest->rules.most_text))
        return;
    PX_AUTO(px_text) content = text_exactly(message);
    host->receive(host->context, guest->visit, kind, &content);
}

/* A hello with the token of a guest who may still be there. */
static void come_back(house *h, px_guest *guest, const px_guest *former)
{
    PX_AUTO(px_text) hello = {0};
    px_text_format(&hello,
                   "{\"type\":\"hello\",\"protocol\":1,\"device\":\"phone\",\"token\":\"%s\"}",
                   former->token);
    send(h, guest, PX_TEXT_MESSAGE, px_text_span(&hello));
}

static void discard(plan *p)
{
    if (p)
        plan_free(p);
    free(p);
}

/* The upload, or else the example. GLPK reads models, in a process of their own. */
static void load(house *h)
{
    const px_upload *upload = px_control_upload(h->control);
    plan *p = px_allocate(sizeof *p, &failure);
    MUST(p);
    if (!upload) {
        plan_make_example(p);
    } else if (px_language_of(upload->network.name) != PX_NO_MODEL ||
               !accepted(plan_make(p, upload))) {
        px_control_refuse_upload(h->control, failure.message);
        discard(p);
        return;
    }
    const px_campaign_brief brief = {p->header.file, &p->network, &p->reduced.digraph, &p->design,
                                     &p->settings};
    MUST(px_control_adopt(h->control, &brief, &failure));
    discard(h->plan);
    h->plan = p;
}

static void download(const px_host *host, px_guest *guest)
{
    PX_AUTO_POINTER(px_message) statistics = host->download(host->context, "stats.json");
    if (statistics)
        read_message(guest, statistics);
    px_message_free(host->download(host->context, "flows.csv"));
}

static void take_step(house *h, px_span step)
{
    if (step.length < 2)
        return;
    px_guest *guest = &h->guests[(uint8_t)step.bytes[1] % GUESTS];
    const px_span message = px_span_after(step, 2);
    const px_campaign *campaign = px_control_campaign(h->control);
    switch (step.bytes[0] | ' ') {
    case TEXT: send(h, guest, PX_TEXT_MESSAGE, message); break;
    case BINARY: send(h, guest, PX_BINARY_MESSAGE, message); break;
    case RETURN: come_back(h, guest, &h->guests[PANELS + message.length % 2]); break;
    case LEAVE: leave(&h->gate.host, guest); break;
    case DOWNLOAD: download(&h->gate.host, guest); break;
    case END: px_control_wind_up(h->control); break;
    case LOAD:
        if (!campaign || !campaign->is_running)
            load(h);
        break;
    default: break;
    }
    /* After a capital, the next step comes before the node has had its turn. */
    if (step.bytes[0] & ' ') {
        MUST(px_control_work(h->control, &(double){0}, &failure));
        deliver(h);
    }
    if (h->plan)
        plan_check(h->plan);
}

void fuzz_node(px_span input)
{
    px_control_settings settings = {.quorum = PX_NO_QUORUM,
                                    .seconds = INFINITY,
                                    .usher = {wake, dismiss, rules_of},
                                    .monitor = &proofreader,
                                    .write_flows = write_flows};
    MUST(px_parse_allowances(NULL, &settings.allowances, &failure));
    house h = {.control = px_control_new(&settings, &failure)};
    MUST(h.control);
    px_control_host(h.control, &h.gate);
    for (size_t i = 0; i < MOST_STEPS && input.length > 0; i++)
        take_step(&h, take_part(&input));
    px_control_close(h.control);
    deliver(&h);
    for (px_guest *guest = h.guests; guest < h.guests + GUESTS; guest++) {
        EXPECT(!guest->visit, "a guest is left behind");
        px_hub_free(&guest->hub);
    }
    px_control_free(h.control);
    discard(h.plan);
}
