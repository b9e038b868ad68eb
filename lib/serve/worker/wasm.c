/*
 * What cmd/web/pod.js calls in WebAssembly. A pod is a hub, with a particle or without, and a
 * mailbox through which all messages pass. It lasts as long as its instance.
 */
#include "serve/worker/hub.h"

#include <math.h>
#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name)))
#else /* for the linters */
#define EXPORT(name) __attribute__((unused)) static
#endif

typedef struct {
    px_hub hub;
    px_particle *particle;
    double seen;
    px_text mailbox;
    px_error error;
} pod;

EXPORT(create) pod *px_pod_create(void)
{
    return calloc(1, sizeof(pod));
}

/* Why the last call gave false or NULL. */
EXPORT(failure) const char *px_pod_failure(const pod *p)
{
    return p->error.message;
}

/* Where to put a message, before open() or hear(). */
EXPORT(inbox) char *px_pod_inbox(pod *p, size_t length)
{
    p->mailbox.length = 0;
    char *room = px_text_room(&p->mailbox, length);
    if (!px_text_check(&p->mailbox, &p->error))
        return NULL;
    p->mailbox.length = length;
    return room;
}

EXPORT(outbox) const char *px_pod_outbox(const pod *p)
{
    return px_text_span(&p->mailbox).bytes;
}

EXPORT(length) size_t px_pod_length(const pod *p)
{
    return p->mailbox.length;
}

/* Drops any earlier problem. */
EXPORT(open) bool px_pod_open(pod *p)
{
    px_packet packet;
    px_particle_free(p->particle);
    p->particle = NULL;
    px_hub_free(&p->hub);
    return px_decode_packet(px_text_span(&p->mailbox), &packet, &p->error) &&
           px_hub_open(&p->hub, &packet, &p->error);
}

EXPORT(hear) bool px_pod_hear(pod *p)
{
    px_packet packet;
    return px_decode_packet(px_text_span(&p->mailbox), &packet, &p->error) &&
           px_hub_hear(&p->hub, &packet, &p->error);
}

/* Leaves a SOLUTION in the outbox, or nothing if there is no news. */
EXPORT(tell) bool px_pod_tell(pod *p)
{
    p->mailbox.length = 0;
    px_hub_tell(&p->hub, &p->mailbox);
    return px_text_check(&p->mailbox, &p->error);
}

/* Leaves a BEST in the outbox. */
EXPORT(share) bool px_pod_share(pod *p)
{
    p->mailbox.length = 0;
    px_encode_best(&p->mailbox, p->hub.problem, &p->hub.digraph, &p->hub.best);
    return px_text_check(&p->mailbox, &p->error);
}

/* Of the best, without the constant. */
EXPORT(cost) double px_pod_cost(const pod *p)
{
    return p->hub.best.cost;
}

EXPORT(hatch) bool px_pod_hatch(pod *p, size_t number)
{
    p->seen = INFINITY;
    p->particle = px_hub_hatch(&p->hub, number, &p->error);
    return p->particle;
}

/* Returns the evaluations as a double, which JavaScript need not box. */
EXPORT(update) double px_pod_update(pod *p)
{
    px_hub_brief(&p->hub, p->particle, &p->seen);
    const uint64_t evaluations = px_particle_update(p->particle);
    px_hub_post(&p->hub, p->particle, &p->seen);
    return (double)evaluations;
}
