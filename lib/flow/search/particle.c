#include "flow/search/particle.h"

#include "flow/search/binary.h"
#include "flow/search/hybrid.h"

#include <stdlib.h>

struct px_particle {
    const px_digraph *digraph;
    px_routing best;
    px_hybrid *hybrid; /* either this, */
    px_binary *binary; /* or this */
    px_arena arena;
};

px_particle *px_particle_new(const px_digraph *digraph, const px_routing *start,
                             px_particle_kind kind, uint64_t seed, size_t number, px_error *error)
{
    px_particle *p = px_allocate(sizeof *p, error);
    if (!p)
        return NULL;
    p->digraph = digraph;
    p->best = px_routing_take(digraph, &p->arena);
    if (kind == PX_HYBRID_PARTICLE)
        p->hybrid = px_hybrid_new(digraph, start, px_random_stream(seed, number), error);
    else
        p->binary = px_binary_new(digraph, start, px_random_stream(seed, number), error);
    if (!(p->hybrid || p->binary) || !px_arena_check(&p->arena, error)) {
        px_particle_free(p);
        return NULL;
    }
    px_routing_copy(digraph, &p->best, start);
    return p;
}

uint64_t px_particle_update(px_particle *p)
{
    return p->hybrid ? px_hybrid_update(p->hybrid, &p->best)
                     : px_binary_update(p->binary, &p->best);
}

void px_particle_take(px_particle *p, const px_routing *best)
{
    if (p->hybrid)
        px_hybrid_learn(p->hybrid, &p->best, best);
    else
        px_routing_keep(p->digraph, &p->best, best);
}

const px_routing *px_particle_give(const px_particle *p)
{
    return &p->best;
}

void px_particle_free(px_particle *p)
{
    if (!p)
        return;
    px_hybrid_free(p->hybrid);
    px_binary_free(p->binary);
    px_arena_free(&p->arena);
    free(p);
}
