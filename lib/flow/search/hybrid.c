#include "flow/search/hybrid.h"
#include "tune.h"

#include "flow/search/annealer.h"

#include <math.h>
#include <stdlib.h>

struct px_hybrid {
    const px_digraph *digraph;
    px_random random;
    px_outlook outlook;
    px_district district;
    px_annealer annealer;
    px_merger *merger;
    px_routing position, spare;
    float *velocities;
    bool *bits;
    bool is_exploring;
    double staleness, age;
    px_arena arena;
};

px_hybrid *px_hybrid_new(const px_digraph *d, const px_routing *start, px_random random,
                         px_error *error)
{
    px_hybrid *h = px_allocate(sizeof *h, error);
    if (!h)
        return NULL;
    h->digraph = d;
    h->random = random;
    h->merger = px_merger_take(d, &h->arena);
    h->position = px_routing_take(d, &h->arena);
    h->spare = px_routing_take(d, &h->arena);
    h->velocities = PX_NEW(&h->arena, float, d->arc_count);
    h->bits = PX_NEW(&h->arena, bool, d->arc_count);
    if (!px_arena_check(&h->arena, error) ||
        !px_outlook_start(&h->outlook, d, P(B0,0.4) + P(B1,0.6) * px_random_unit(&h->random), error) ||
        !px_district_start(&h->district, d, error) ||
        !px_annealer_start(&h->annealer, &h->district, error)) {
        px_hybrid_free(h);
        return NULL;
    }
    px_routing_copy(d, &h->position, start);
    return h;
}

void px_hybrid_free(px_hybrid *h)
{
    if (!h)
        return;
    px_annealer_free(&h->annealer);
    px_district_free(&h->district);
    px_outlook_free(&h->outlook);
    px_arena_free(&h->arena);
    free(h);
}

void px_hybrid_learn(px_hybrid *h, px_routing *best, const px_routing *other)
{
    px_routing_copy(h->digraph, &h->spare, best);
    px_routing_keep(h->digraph, best, other);
    px_merge(h->merger, h->spare.flows, other->flows, NULL);
    h->spare.cost = px_routing_cost(h->digraph, h->spare.flows);
    if (h->spare.cost <= best->cost)
        px_routing_copy(h->digraph, best, &h->spare);
}

static double draw_scale(px_random *random, double low, double high)
{
    const double u = px_random_unit(random);
    const double root = sqrt(sqrt(low)) + u * (sqrt(sqrt(high)) - sqrt(sqrt(low)));
    return root * root * root * root;
}

static void fly(px_hybrid *h, double flips)
{
    const px_district *e = &h->district;
    const px_digraph *d = &e->digraph;
    double open = 0, closed = 0;
    for (size_t i = 0; i < d->arc_count; i++) {
        h->bits[i] = px_is_open(d, e->flows, i);
        if (d->fees[i] > 0)
            *(h->bits[i] ? &open : &closed) += h->bits[i] ? 1.1 - h->velocities[e->arcs[i]] : 0.1 + h->velocities[e->arcs[i]];
    }
    for (size_t i = 0; i < d->arc_count; i++) {
        const double v = h->velocities[e->arcs[i]];
        const double chance = flips * (h->bits[i] ? (1.1 - v) / open : (0.1 + v) / closed);
        h->bits[i] ^= px_random_unit(&h->random) < chance;
    }
}

static void steer(px_hybrid *h, const px_routing *best)
{
    const px_district *e = &h->district;
    for (size_t i = 0; i < e->digraph.arc_count; i++) {
        const double pull = 0.5 * px_is_open(&e->digraph, h->annealer.trial, i) + 0.5 * px_is_open(h->digraph, best->flows, e->arcs[i]);
        float *v = &h->velocities[e->arcs[i]];
        *v += (float)(P(VR,0.2) * (pull - *v));
    }
}

#ifdef TUNING
void note(int nodes, int sweeps, double heat, double breadth, double flips, double gain, double tried, double age);
#endif
static uint64_t episode(px_hybrid *h, px_routing *best)
{
    const px_digraph *d = h->digraph;
    px_routing *at = h->is_exploring ? &h->position : best;
    const bool restarts = h->staleness > P(PAT,3000);
    if (restarts) {
        h->is_exploring = true;
        at = &h->position;
        if (px_random_unit(&h->random) < P(BACK,0.5) || at->cost == INFINITY) px_routing_copy(d, at, best);
        h->staleness = 0;
    }
    px_scope scope = {(size_t)draw_scale(&h->random, P(N0,60), P(N1,600)), draw_scale(&h->random, P(D0,0.01), P(D1,1)), draw_scale(&h->random, P(K0,2), P(K1,6)), h->velocities};
    px_schedule schedule = {draw_scale(&h->random, P(H0,0.08), P(H1,0.2)), (size_t)draw_scale(&h->random, P(S0,15), P(S1,60))};
    if (restarts) schedule.heat *= P(RH,3);
    px_district_draw(&h->district, &h->outlook, at->flows, scope, &h->random);
    double flips = restarts ? P(RF,0.3) * h->district.digraph.node_count : px_random_unit(&h->random) < P(FP,0.5) ? draw_scale(&h->random, P(F0,0.5), P(F1,4)) : 0;
    fly(h, flips);
    px_decode(&h->annealer, flips ? h->bits : NULL, h->outlook.load);
    const uint64_t tried = px_anneal(&h->annealer, schedule, &h->random);
    steer(h, best);

    const double before = at->cost;
    px_district_paste(&h->district, restarts ? h->annealer.trial : h->district.flows, d, at->flows);
    at->cost = px_routing_cost(d, at->flows);
    h->staleness = at->cost < before ? 0 : h->staleness + (double)(schedule.sweeps * h->district.digraph.node_count) / (double)d->node_count;
    h->age += (double)(schedule.sweeps * h->district.digraph.node_count) / (double)d->node_count;
#ifdef TUNING
    if (!h->is_exploring) note(h->district.digraph.node_count, schedule.sweeps, schedule.heat, scope.breadth, flips, before - at->cost, tried, h->age);
#endif
    if (h->is_exploring && at->cost < before)
        px_hybrid_learn(h, best, at);
    return tried + 1;
}

uint64_t px_hybrid_update(px_hybrid *h, px_routing *best)
{
    const px_digraph *d = h->digraph;
    if (!px_outlook_is_done(&h->outlook)) {
        px_outlook_advance(&h->outlook, h->position.flows);
        h->position.cost = px_routing_cost(d, h->position.flows);
        px_hybrid_learn(h, best, &h->position);
        return 1;
    }
    uint64_t tried = 0;
    for (size_t i = 0; i < 8 && tried < 20000; i++)
        tried += episode(h, best);
    return tried;
}
