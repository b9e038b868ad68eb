/*
 * The flight is a series of episodes, each in one district of the particle's position. Its bits
 * there are those of the open arcs, a few of them flipped as their velocities suggest; the simplex
 * method decodes them, and pivots improve the result.
 *
 * Episodes start from the swarm's best until that stops improving. From then on the particle
 * explores on its own, and leaps away whenever it is stuck.
 */
#include "flow/search/hybrid.h"

#include "flow/search/annealer.h"

#include <math.h>
#include <stdlib.h>

enum { TRIES_AN_UPDATE = 40000, MOST_TRIES = 250000, RUNS_AN_UPDATE = 64 };

/* Work is counted in sweeps of the whole digraph. */
#define PATIENCE 3000.0
#define WORK_OF_DECODING 10.0

#define INERTIA 0.8
#define LEAST_FLIP_WEIGHT 0.1
#define FLIPS_A_NODE_IN_A_LEAP 0.3

typedef struct {
    double low, high;
} range;

/* No one setting suits every network, so each episode draws its own. */
static const range boldnesses = {0.4, 1}, district_sizes = {100, 600}, detours = {0.001, 0.5},
                   breadths = {3, 10}, flip_counts = {0.5, 2}, heats = {0.11, 0.18},
                   haste = {0.3, 1};

struct px_hybrid {
    const px_digraph *digraph;
    px_random random;
    px_outlook outlook;
    px_district district;
    px_annealer annealer;
    px_merger *merger;

    px_routing position, blend;
    float *velocities; /* in [0, 1]: how much each arc has been open lately */
    bool *bits;        /* of the district's arcs */
    bool is_exploring;
    double age, staleness; /* the work since its last leap, and since its last gain */
    double brief_credit;   /* the work that is due to episodes without annealing */
    px_arena arena;
};

/* Nearly uniform in the logarithm. */
static double draw(px_random *random, range r)
{
    const double low = sqrt(sqrt(r.low)), high = sqrt(sqrt(r.high));
    const double root = low + px_random_unit(random) * (high - low);
    return root * root * root * root;
}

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
    h->blend = px_routing_take(d, &h->arena);
    h->velocities = PX_NEW(&h->arena, float, d->arc_count);
    h->bits = PX_NEW(&h->arena, bool, d->arc_count);
    if (!px_arena_check(&h->arena, error) ||
        !px_outlook_start(&h->outlook, d, draw(&h->random, boldnesses), error) ||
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
    px_blend(h->merger, &h->blend, best, other);
    px_routing_keep(h->digraph, best, other);
    if (h->blend.cost <= best->cost)
        px_routing_copy(h->digraph, best, &h->blend);
}

static double flip_weight(const px_hybrid *h, size_t arc)
{
    const double velocity = h->velocities[h->district.arcs[arc]];
    const double weight = LEAST_FLIP_WEIGHT + (h->bits[arc] ? 1 - velocity : velocity);
    return h->district.digraph.fees[arc] > 0 ? weight : 0;
}

/* Opens about so many arcs, and closes as many. */
static void sample_bits(px_hybrid *h, double flips)
{
    const px_digraph *d = &h->district.digraph;
    double totals[2] = {0, 0};
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        h->bits[arc] = px_is_open(d, h->district.flows, arc);
        totals[h->bits[arc]] += flip_weight(h, arc);
    }
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (px_random_unit(&h->random) * totals[h->bits[arc]] < flips * flip_weight(h, arc))
            h->bits[arc] = !h->bits[arc];
    }
}

/* Towards the arcs on which the episode has ended, and those of the best routing. */
static void steer(px_hybrid *h, const px_routing *best)
{
    const px_district *district = &h->district;
    for (size_t arc = 0; arc < district->digraph.arc_count; arc++) {
        const int pulls = px_is_open(&district->digraph, h->annealer.trial, arc) +
                          px_is_open(h->digraph, best->flows, district->arcs[arc]);
        float *velocity = &h->velocities[district->arcs[arc]];
        *velocity = (float)(INERTIA * *velocity + (1 - INERTIA) * pulls / 2);
    }
}

/*
 * Where one fee covers the flows of many cheap arcs, no pivot can open or close it, but a flipped
 * bit can. So brief episodes get a share of the work that grows with the share of such arcs.
 */
static double share_for_brief_episodes(const px_district *district)
{
    const px_digraph *d = &district->digraph;
    double fees = 0, open = 0, cheap = 0;
    for (size_t arc = 0; arc < d->arc_count; arc++) {
        if (px_is_open(d, district->flows, arc)) {
            fees += d->fees[arc];
            open++;
        }
    }
    for (size_t arc = 0; arc < d->arc_count; arc++)
        cheap += px_is_open(d, district->flows, arc) && d->fees[arc] * open <= fees / 10;
    return 0.03 + 0.9 * cheap / fmax(open, 1);
}

static void book_work(px_hybrid *h, size_t sweeps, bool is_brief)
{
    const double work = fmax((double)sweeps, WORK_OF_DECODING) *
                        (double)h->district.digraph.node_count / (double)h->digraph->node_count;
    h->brief_credit += work * (share_for_brief_episodes(&h->district) - is_brief);
    h->staleness += work;
    h->age += work;
}

/* Slow cooling does best in the end, and fast cooling soonest; so it slows down with age. */
static px_schedule draw_schedule(px_hybrid *h)
{
    const double heat = draw(&h->random, heats);
    const double sweeps = draw(&h->random, haste) * (60 + h->age / 5);
    return (px_schedule){heat, (size_t)fmin(sweeps, PATIENCE)};
}

static void draw_district(px_hybrid *h, bool is_brief)
{
    px_district_scope scope = {.velocities = h->velocities};
    scope.nodes = (size_t)draw(&h->random, district_sizes);
    scope.detours = is_brief ? 1 : draw(&h->random, detours);
    scope.breadth = draw(&h->random, breadths);
    px_district_draw(&h->district, &h->outlook, h->position.flows, scope, &h->random);
}

static void begin_episode(px_hybrid *h, const px_routing *best)
{
    const px_digraph *d = &h->district.digraph;
    const bool leaps = h->staleness > PATIENCE, is_brief = !leaps && h->brief_credit > 0;
    if (leaps) {
        h->is_exploring = true;
        h->staleness = h->age = 0;
    }
    if (!h->is_exploring || (leaps && px_random_below(&h->random, 2) == 0))
        px_routing_copy(h->digraph, &h->position, best);

    draw_district(h, is_brief);
    sample_bits(h, leaps ? FLIPS_A_NODE_IN_A_LEAP * (double)d->node_count
                         : draw(&h->random, flip_counts));
    px_decode(&h->annealer, h->bits, h->outlook.load);
    if (leaps)
        memcpy(h->district.flows, h->annealer.trial,
               d->scenario_count * d->arc_count * sizeof(double));

    const px_schedule schedule = is_brief ? (px_schedule){0, 1} : draw_schedule(h);
    px_anneal_begin(&h->annealer, schedule, &h->random);
    book_work(h, schedule.sweeps, is_brief);
}

static void note_position(px_hybrid *h, px_routing *best)
{
    const double before = h->position.cost;
    h->position.cost = px_routing_cost(h->digraph, h->position.flows);
    if (h->position.cost < before) {
        h->staleness = 0;
        px_hybrid_learn(h, best, &h->position);
    }
}

uint64_t px_hybrid_update(px_hybrid *h, px_routing *best)
{
    if (!px_outlook_is_done(&h->outlook)) {
        px_outlook_advance(&h->outlook, h->position.flows);
        note_position(h, best);
        return 1;
    }

    /* Telling the swarm takes passes over all flows, which must not outweigh the search. */
    const uint64_t enough = px_max(TRIES_AN_UPDATE, px_min(h->digraph->arc_count, MOST_TRIES));
    uint64_t evaluated = 0;
    for (size_t run = 1;; run++) {
        if (px_anneal_is_done(&h->annealer)) {
            begin_episode(h, best);
            evaluated++;
        }
        evaluated += px_anneal(&h->annealer, &h->random);

        const bool pauses = evaluated >= enough || run == RUNS_AN_UPDATE;
        if (pauses || px_anneal_is_done(&h->annealer)) {
            px_district_paste(&h->district, h->digraph, h->position.flows);
            note_position(h, best);
        }
        if (px_anneal_is_done(&h->annealer))
            steer(h, best);
        if (pauses)
            return evaluated;
    }
}
