#include "flow/search/binary.h"

#include "flow/core/simplex.h"

#include <math.h>
#include <stdlib.h>

#define ATTRACTION 2.0
#define TOP_SPEED 6.0
enum { EFFORT_AT_A_TIME = 2000000 };

struct px_binary {
    const px_digraph *digraph;
    px_random random;
    float *velocities;
    bool *bits, *best_bits;
    double best_cost;

    px_simplex *simplex;
    px_routing routing;
    double *prices;
    double dearest_unit; /* that any way through open arcs could save */
    size_t scenario;     /* that is being routed */
    bool is_loaded;
    px_arena arena;
};

px_binary *px_binary_new(const px_digraph *d, const px_routing *start, px_random random,
                         px_error *error)
{
    px_binary *b = px_allocate(sizeof *b, error);
    if (!b)
        return NULL;
    *b = (px_binary){d, random, .best_cost = INFINITY, .simplex = px_simplex_new(d, error)};
    b->velocities = PX_NEW(&b->arena, float, d->arc_count);
    b->bits = PX_NEW(&b->arena, bool, d->arc_count);
    b->best_bits = PX_NEW(&b->arena, bool, d->arc_count);
    b->prices = PX_NEW(&b->arena, double, d->arc_count);
    b->routing = px_routing_take(d, &b->arena);
    if (!b->simplex || !px_arena_check(&b->arena, error)) {
        px_binary_free(b);
        return NULL;
    }
    px_routing_copy(d, &b->routing, start);
    for (size_t arc = 0; arc < d->arc_count; arc++)
        b->dearest_unit += fabs(d->costs[arc]);
    return b;
}

void px_binary_free(px_binary *b)
{
    if (!b)
        return;
    px_simplex_free(b->simplex);
    px_arena_free(&b->arena);
    free(b);
}

/* With e^x as (1 + x / 64)^64, which every machine rounds alike. */
static double logistic(double x)
{
    double power = 1 + x / 64;
    for (int squarings = 0; squarings < 6; squarings++)
        power *= power;
    return power / (1 + power);
}

/* A closed arc is used only where nothing else will do, so that every position has a routing. */
static void fly(px_binary *b, const px_routing *best)
{
    const px_digraph *d = b->digraph;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (b->best_cost < INFINITY) {
            const int to_own = b->best_bits[arc] - b->bits[arc];
            const int to_all = px_is_open(d, best->flows, arc) - b->bits[arc];
            double velocity = b->velocities[arc];
            velocity += to_own ? ATTRACTION * px_random_unit(&b->random) * to_own : 0;
            velocity += to_all ? ATTRACTION * px_random_unit(&b->random) * to_all : 0;
            b->velocities[arc] = (float)px_clamp(velocity, -TOP_SPEED, TOP_SPEED);
        }
        b->bits[arc] = px_random_unit(&b->random) < logistic(b->velocities[arc]);
        const bool is_closed = !b->bits[arc] && d->fees[arc] > 0;
        b->prices[arc] = d->costs[arc] + (is_closed ? b->dearest_unit + d->fees[arc] : 0);
    }
}

/* Says whether every scenario is routed. A single one keeps its tree from flight to flight. */
static bool route(px_binary *b)
{
    const px_digraph *d = b->digraph;
    const uint64_t end = px_simplex_effort(b->simplex) + EFFORT_AT_A_TIME;
    while (b->scenario < d->scenario_count && px_simplex_effort(b->simplex) < end) {
        if (!b->is_loaded) {
            if (d->scenario_count > 1 || b->best_cost == INFINITY)
                px_simplex_load(b->simplex, px_capacities_in(d, b->scenario),
                                b->routing.flows + b->scenario * d->arc_count);
            px_simplex_price(b->simplex, b->prices);
        }
        b->is_loaded = !px_simplex_improve(b->simplex, EFFORT_AT_A_TIME);
        b->scenario += !b->is_loaded;
    }
    return b->scenario == d->scenario_count;
}

uint64_t px_binary_update(px_binary *b, px_routing *best)
{
    const px_digraph *d = b->digraph;
    if (b->scenario == 0 && !b->is_loaded)
        fly(b, best);
    if (!route(b))
        return 0;

    b->scenario = 0;
    b->routing.cost = px_routing_cost(d, b->routing.flows);
    if (b->routing.cost < b->best_cost) {
        b->best_cost = b->routing.cost;
        for (size_t arc = 0; arc < d->arc_count; arc++)
            b->best_bits[arc] = px_is_open(d, b->routing.flows, arc);
    }
    px_routing_keep(d, best, &b->routing);
    return 1;
}
