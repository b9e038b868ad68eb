#include "flow/bound/ascent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The penalties, for a typical fee and a typical amount of 1. */
#define CUT_STIFFNESS 0.2
#define BALANCE_STIFFNESS 0.2
/* How far the multipliers move towards the pressures after a sweep. */
#define PACE 0.5
/* An unused arc is promising if it would pay at a fee that was less by this share. */
#define MARGIN 0.15

/* A cut's multiplier plus the penalty on its shortfall is its pressure, if that is positive. */
typedef struct {
    double pressure, reciprocal; /* of the amount */
} gauge;

typedef struct {
    uint32_t arc, cut_count;
    size_t first_cut;
} candidate;

struct px_ascent {
    const px_subproblem *subproblem;
    px_dicuts *pool;
    px_usage *usages;
    bool *is_promising;
    double *potentials, *pressures; /* of the nodes, as for the cuts */
    double typical_amount, cut_stiffness, balance_stiffness;
    double fees_paid, openings; /* of the arcs with fees that were last gathered */

    gauge *gauges;
    candidate *candidates;
    uint32_t *cuts, *pressing;
    size_t candidate_count, cut_count;
    size_t gauge_room, candidate_room, cut_room, pressing_room;
    size_t cursor, sweeps_done;
    px_arena arena;
};

px_ascent *px_ascent_new(px_dicuts *pool, px_error *error)
{
    const px_digraph *digraph = pool->subproblem->digraph;
    px_ascent *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    a->subproblem = pool->subproblem;
    a->pool = pool;
    a->usages = PX_NEW(&a->arena, px_usage, digraph->arc_count);
    a->is_promising = PX_NEW(&a->arena, bool, digraph->arc_count);
    a->potentials = PX_NEW(&a->arena, double, digraph->node_count);
    a->pressures = PX_NEW(&a->arena, double, digraph->node_count);
    if (px_arena_check(&a->arena, error))
        return a;
    px_ascent_free(a);
    return NULL;
}

void px_ascent_free(px_ascent *a)
{
    if (!a)
        return;
    free(a->gauges);
    free(a->candidates);
    free(a->cuts);
    free(a->pressing);
    px_arena_free(&a->arena);
    free(a);
}

void px_ascent_start(px_ascent *a, const double *flows, const double *potentials)
{
    const px_digraph *digraph = a->subproblem->digraph;
    double amounts = 0, used = 0;
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (flows[arc] == 0)
            continue;
        a->usages[arc] = (px_usage){flows[arc], flows[arc] / a->subproblem->capacities[arc]};
        a->is_promising[arc] = true;
        a->fees_paid += digraph->fees[arc];
        a->openings += digraph->fees[arc] > 0;
        amounts += flows[arc];
        used++;
    }
    a->typical_amount = used ? amounts / used : 1;
    a->cut_stiffness = 1;
    memcpy(a->potentials, potentials, digraph->node_count * sizeof *potentials);
}

static double coverage(px_usage usage, const gauge *g)
{
    return px_lesser(usage.flow * g->reciprocal, usage.opening);
}

/* Changes an arc's usage, and the pressures with it. */
static void move(px_ascent *a, const candidate *c, px_usage from, px_usage to)
{
    const px_digraph *digraph = a->subproblem->digraph;
    const double stiffness = a->cut_stiffness, push = a->balance_stiffness * (to.flow - from.flow);
    const uint32_t *cuts = a->cuts + c->first_cut;
    for (size_t i = 0; i < c->cut_count; i++) {
        gauge *g = &a->gauges[cuts[i]];
        g->pressure -= stiffness * (coverage(to, g) - coverage(from, g));
    }
    a->pressures[digraph->tails[c->arc]] += push;
    a->pressures[digraph->heads[c->arc]] -= push;
    a->usages[c->arc] = to;
}

/* Sets the pressures as if no arc were used. */
static bool begin_gathering(px_ascent *a)
{
    const px_dicuts *pool = a->pool;
    if (!PX_RESERVE(a->gauges, a->gauge_room, pool->filed_count + 1) ||
        !PX_RESERVE(a->pressing, a->pressing_room, pool->filed_count + 1))
        return false;
    if (a->fees_paid > 0)
        a->cut_stiffness = CUT_STIFFNESS * a->fees_paid / a->openings;
    a->balance_stiffness = a->cut_stiffness * (BALANCE_STIFFNESS / CUT_STIFFNESS) /
                           (a->typical_amount * a->typical_amount);
    for (size_t k = 0; k < pool->filed_count; k++) {
        const px_dicut *cut = &pool->cuts[k];
        a->gauges[k] = (gauge){cut->multiplier + a->cut_stiffness, 1 / cut->amount};
    }
    for (size_t v = 0; v < a->subproblem->digraph->node_count; v++)
        a->pressures[v] = a->potentials[v] - a->balance_stiffness * a->subproblem->supplies[v];
    a->candidate_count = a->cut_count = 0;
    a->fees_paid = a->openings = 0;
    return true;
}

/* Whether the multipliers would nearly pay an arc's fee, at any flow. Its cuts have been listed. */
static bool nearly_pays(const px_ascent *a, size_t arc, size_t cut_count)
{
    const px_digraph *digraph = a->subproblem->digraph;
    const double capacity = a->subproblem->capacities[arc];
    double slope = digraph->costs[arc] + a->potentials[digraph->tails[arc]] -
                   a->potentials[digraph->heads[arc]];
    double fee = (1 - MARGIN) * digraph->fees[arc];
    for (size_t i = 0; i < cut_count; i++)
        fee -= a->pool->cuts[a->pool->crossed[i]].multiplier;
    double least = INFINITY, flow = capacity;
    for (size_t i = cut_count; i-- > 0;) {
        const px_dicut *cut = &a->pool->cuts[a->pool->crossed[i]];
        if (cut->amount < capacity) {
            least = px_lesser(least, fee + slope * flow);
            flow = cut->amount;
        }
        fee += cut->multiplier;
        slope -= cut->multiplier * a->gauges[a->pool->crossed[i]].reciprocal;
    }
    return px_lesser(least, fee + slope * flow) < 0;
}

static bool enlist(px_ascent *a, size_t arc, size_t cut_count)
{
    if (!PX_RESERVE(a->candidates, a->candidate_room, a->candidate_count + 1) ||
        !PX_RESERVE(a->cuts, a->cut_room, a->cut_count + cut_count + 1))
        return false;
    candidate *c = &a->candidates[a->candidate_count++];
    *c = (candidate){(uint32_t)arc, (uint32_t)cut_count, a->cut_count};
    memcpy(a->cuts + a->cut_count, a->pool->crossed, cut_count * sizeof *a->cuts);
    a->cut_count += cut_count;

    const px_usage usage = a->usages[arc];
    const double fee = a->subproblem->digraph->fees[arc];
    if (usage.opening > 0)
        move(a, c, (px_usage){0}, usage);
    a->fees_paid += fee * usage.opening;
    a->openings += fee > 0 ? usage.opening : 0;
    return true;
}

static bool consider(px_ascent *a, size_t arc, bool reviews, px_meter *meter)
{
    const uint8_t decision = a->subproblem->decisions[arc];
    if (decision == PX_CLOSED || a->subproblem->capacities[arc] == 0) {
        a->usages[arc] = (px_usage){0};
        return true;
    }
    if (decision == PX_OPEN)
        a->usages[arc].opening = 1;
    const bool is_used = a->usages[arc].opening > 0;
    if (!is_used && !reviews && !a->is_promising[arc])
        return true;
    const size_t cut_count = px_dicuts_crossed(a->pool, arc, meter);
    meter->spent += 3 * cut_count;
    if (reviews)
        a->is_promising[arc] =
            is_used || nearly_pays(a, arc, cut_count) || a->subproblem->digraph->arc_count < 1500;
    return !(is_used || a->is_promising[arc]) || enlist(a, arc, cut_count);
}

bool px_ascent_gather(px_ascent *a, bool reviews, px_meter *meter)
{
    a->arena.failed |= a->cursor == 0 && !begin_gathering(a);
    while (!a->arena.failed && a->cursor < a->subproblem->digraph->arc_count) {
        a->arena.failed = !consider(a, a->cursor++, reviews, meter);
        meter->spent += 3;
        if (px_has_run_out(meter))
            return false;
    }
    a->cursor = 0;
    return !a->arena.failed;
}

/* Near an arc's usage: what more of each of its parts costs, and how fast that price rises. */
typedef struct {
    px_usage usage, price, stiffness;
    double least_opening;
} model;

/* The model's best usage among those whose flow is `level` times their opening. */
static px_usage best_at_level(const model *m, double level)
{
    const double pull = m->stiffness.opening * m->usage.opening - m->price.opening +
                        level * (m->stiffness.flow * m->usage.flow - m->price.flow);
    const double stiffness = m->stiffness.opening + level * level * m->stiffness.flow;
    const double opening = px_clamp(pull / stiffness, m->least_opening, 1);
    return (px_usage){level * opening, opening};
}

/*
 * A cut rewards the flow at levels below its amount, and the opening at those above. So the level
 * is raised past one amount after another, until the best usage at those prices lies below it.
 */
static px_usage best_usage(const px_ascent *a, model *m, size_t pressing_count, double capacity)
{
    const px_usage give = {1 / m->stiffness.flow, 1 / m->stiffness.opening};
    double low = 0;
    for (size_t i = 0;; i++) {
        const double amount = i < pressing_count ? a->pool->cuts[a->pressing[i]].amount : capacity;
        const double high = px_lesser(amount, capacity);
        const double flow = m->usage.flow - m->price.flow * give.flow;
        const double opening = px_lesser(
            px_greater(m->usage.opening - m->price.opening * give.opening, m->least_opening), 1);
        if (flow <= high * opening)
            return flow >= low * opening ? (px_usage){flow, opening} : best_at_level(m, low);
        if (amount >= capacity)
            return best_at_level(m, capacity);
        const gauge *g = &a->gauges[a->pressing[i]];
        m->price.opening -= g->pressure;
        m->price.flow += g->pressure * g->reciprocal;
        low = high;
    }
}

/* Returns the work done. */
static size_t adjust(px_ascent *a, const candidate *c)
{
    const px_digraph *digraph = a->subproblem->digraph;
    const size_t arc = c->arc;
    const double capacity = a->subproblem->capacities[arc];
    model m = {.usage = a->usages[arc], .price.opening = digraph->fees[arc]};
    m.price.flow =
        digraph->costs[arc] + a->pressures[digraph->tails[arc]] - a->pressures[digraph->heads[arc]];
    m.least_opening = a->subproblem->decisions[arc] == PX_OPEN;

    const uint32_t *cuts = a->cuts + c->first_cut;
    size_t pressing_count = 0;
    double reward = 0;
    for (size_t i = 0; i < c->cut_count; i++) {
        const double pressure = a->gauges[cuts[i]].pressure;
        a->pressing[pressing_count] = cuts[i];
        pressing_count += pressure > 0;
        reward += pressure + fabs(pressure);
    }
    if (m.usage.opening == 0 &&
        m.price.opening + px_lesser(m.price.flow, 0) * capacity >= reward / 2)
        return 15 + 2 * c->cut_count;

    const double steepest =
        m.usage.opening > 0 ? m.usage.opening / m.usage.flow : 1 / a->typical_amount;
    double squares = 0;
    for (size_t i = 0; i < pressing_count; i++) {
        const gauge *g = &a->gauges[a->pressing[i]];
        const double slope = px_lesser(g->reciprocal, steepest);
        m.price.flow -= g->pressure * g->reciprocal;
        squares += slope * slope;
    }
    m.stiffness.flow = 2 * a->balance_stiffness + 1 * a->cut_stiffness * squares;
    m.stiffness.opening = a->cut_stiffness * (1 * (double)pressing_count + 1);
    const px_usage best = best_usage(a, &m, pressing_count, capacity);
    if (best.flow != m.usage.flow || best.opening != m.usage.opening)
        move(a, c, m.usage, best);
    return 50 + 4 * c->cut_count + 4 * pressing_count;
}

static void move_multipliers(px_ascent *a, px_meter *meter)
{
    const size_t nodes = a->subproblem->digraph->node_count;
    for (size_t k = 0; k < a->pool->filed_count; k++) {
        double *multiplier = &a->pool->cuts[k].multiplier, *pressure = &a->gauges[k].pressure;
        const double moved = px_greater(*multiplier + PACE * (*pressure - *multiplier), 0);
        *pressure += moved - *multiplier;
        *multiplier = moved;
    }
    for (size_t v = 0; v < nodes; v++) {
        const double step = PACE * (a->pressures[v] - a->potentials[v]);
        a->potentials[v] += step;
        a->pressures[v] += step;
    }
    meter->spent += 3 * a->pool->filed_count + nodes;
}

bool px_ascent_sweep(px_ascent *a, size_t sweeps, px_meter *meter)
{
    for (; a->sweeps_done < sweeps; a->sweeps_done++, a->cursor = 0) {
        for (; a->cursor < a->candidate_count; a->cursor++) {
            if (px_has_run_out(meter))
                return false;
            meter->spent += adjust(a, &a->candidates[a->cursor]);
        }
        move_multipliers(a, meter);
    }
    a->sweeps_done = 0;
    return true;
}

const px_usage *px_ascent_usages(const px_ascent *a)
{
    return a->usages;
}

bool px_ascent_check(const px_ascent *a, px_error *error)
{
    return px_arena_check(&a->arena, error);
}
