#include "serve/worker/hub.h"

#include <math.h>

bool px_hub_open(px_hub *hub, const px_packet *problem, px_error *error)
{
    px_digraph *d = &hub->digraph;
    if (!px_decode_problem(problem, &hub->terms, d, &hub->start, error))
        return false;
    if (hub->terms.particle_kind > PX_BINARY_PARTICLE)
        return px_fail(error, "the problem asks for an unknown kind of particle");
    hub->best = px_routing_take(d, &d->arena);
    hub->heard = px_routing_take(d, &d->arena);
    hub->blend = px_routing_take(d, &d->arena);
    hub->merger = px_merger_take(d, &d->arena);
    if (!px_arena_check(&d->arena, error))
        return false;
    px_routing_copy(d, &hub->best, &hub->start);
    hub->known_above = hub->start.cost;
    hub->problem = problem->problem;
    return true;
}

px_particle *px_hub_hatch(const px_hub *hub, size_t number, px_error *error)
{
    return px_particle_new(&hub->digraph, &hub->start, (px_particle_kind)hub->terms.particle_kind,
                           hub->terms.seed, number, error);
}

void px_hub_brief(const px_hub *hub, px_particle *particle, double *seen)
{
    if (hub->best.cost < *seen)
        px_particle_take(particle, &hub->best);
    *seen = hub->best.cost;
}

/* The classic swarm is a yardstick, so it only ever keeps the cheaper. */
static void absorb(px_hub *hub, const px_routing *other)
{
    const px_digraph *d = &hub->digraph;
    if (hub->terms.particle_kind == PX_HYBRID_PARTICLE) {
        px_blend(hub->merger, &hub->blend, &hub->best, other);
        px_routing_keep(d, &hub->best, &hub->blend);
    }
    px_routing_keep(d, &hub->best, other);
}

void px_hub_post(px_hub *hub, const px_particle *particle, double *seen)
{
    const px_routing *found = px_particle_give(particle);
    if (!(found->cost < *seen))
        return;
    if (hub->best.cost < *seen) {
        absorb(hub, found);
    } else {
        px_routing_copy(&hub->digraph, &hub->best, found);
        *seen = found->cost;
    }
}

bool px_hub_hear(px_hub *hub, const px_packet *packet, px_error *error)
{
    if (packet->problem != hub->problem)
        return true;
    if (!px_decode_routing(packet, &hub->digraph, &hub->heard, error))
        return false;
    if (packet->kind == PX_PACKET_BEST)
        hub->known_above = fmin(hub->known_above, hub->heard.cost);
    absorb(hub, &hub->heard);
    return true;
}

bool px_hub_tell(px_hub *hub, px_text *message)
{
    if (!(hub->best.cost < hub->known_above))
        return false;
    px_encode_solution(message, hub->problem, &hub->digraph, &hub->best);
    hub->known_above = hub->best.cost;
    return true;
}

void px_hub_free(px_hub *hub)
{
    px_digraph_free(&hub->digraph);
}
