/*
 * What a worker is sent: a message in each part, which is text if it starts with a brace. No socket
 * is opened: this file plays the line.
 */
#include "fuzz.h"
#include "serve/node/json.h"
#include "serve/worker/hub.h"
#include "serve/worker/shift.h"

enum { UPDATES = 3 };

struct px_line {
    px_span rest;
};

/* These two keep serve/gate/line.c out of the program. */
bool px_line_send(px_line *line, px_message_kind kind, px_span content, px_error *error)
{
    (void)line;
    PX_AUTO_POINTER(px_json) json = kind == PX_TEXT_MESSAGE ? px_json_parse(content, error) : NULL;
    EXPECT(kind == PX_BINARY_MESSAGE || (json && is_utf8(content)), "the worker sends %.*s",
           (int)content.length, content.bytes);
    return true;
}

bool px_line_receive(px_line *line, double seconds, px_message **message, px_error *error)
{
    (void)seconds;
    if (line->rest.length == 0)
        return px_fail(error, "the connection has ended");
    const px_span part = take_part(&line->rest);
    px_text content = text_exactly(part);
    *message =
        px_message_take(px_span_starts(part, "{") ? PX_TEXT_MESSAGE : PX_BINARY_MESSAGE, &content);
    return true;
}

/* Whatever problem is accepted, what a particle makes of it must pass a node's check. */
static void search(px_hub *hub)
{
    PX_AUTO_POINTER(px_particle) particle = px_hub_hatch(hub, 0, &failure);
    PX_AUTO(px_text) solution = {0};
    double seen = INFINITY;
    px_packet packet;
    MUST(particle);
    for (size_t i = 0; i < UPDATES; i++) {
        px_hub_brief(hub, particle, &seen);
        px_particle_update(particle);
        px_hub_post(hub, particle, &seen);
    }
    if (px_hub_tell(hub, &solution))
        MUST(px_decode_packet(px_text_span(&solution), &packet, &failure) &&
             px_decode_routing(&packet, &hub->digraph, &hub->heard, &failure));
}

/* The first problem, and the routings after it, as a browser takes them. */
static void work_as_browser(px_span input)
{
    PX_AUTO(px_hub) hub = {0};
    bool is_open = false;
    for (px_packet packet; input.length > 0;) {
        if (!accepted(px_decode_packet(take_part(&input), &packet, &failure)))
            continue;
        if (!is_open && packet.kind == PX_PACKET_PROBLEM) {
            is_open = accepted(px_hub_open(&hub, &packet, &failure));
            if (!is_open)
                return;
        } else if (is_open && packet.kind != PX_PACKET_PROBLEM) {
            accepted(px_hub_hear(&hub, &packet, &failure));
            MUST(px_routing_check(&hub.digraph, hub.best.flows, &failure));
        }
    }
    if (is_open)
        search(&hub);
}

/* Without cores it starts no threads. Each shift says hello with the last token. */
void fuzz_worker(px_span input)
{
    const px_worker_settings settings = {.name = "worker", .deadline = INFINITY};
    px_worker_record record = {0};
    for (px_line line = {input}; line.rest.length > 0;)
        accepted(px_work_shift(&line, &settings, &record, &proofreader, &failure) == PX_SHIFT_DONE);
    work_as_browser(input);
}
