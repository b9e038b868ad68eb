#include "flow/bound/ascent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The penalties, for a typical fee and a typical amount of 1. */
#define CUT_STIFFNESS 0.15
#define BALANCE_STIFFNESS 0.5
/* An unused arc is promising if it would pay at a fee that was less by so much of a typical one. */
#define MARGIN 0.15

/* The flow of the part of an arc that is closed. */
#define SHUT (-1.0)

/* Where a promising arc's crossings are listed. */
typedef struct {
    size_t first;
    uint32_t along_count, against_count;
} listing;

typedef struct {
    px_usage *items;
    size_t count, room;
} usage_list;

struct px_ascent {
    const px_subproblem *subproblem;
    px_cuts *pool;
    const double *first_flows; /* until the first gathering is over */
    double *potentials;
    /* A pressure is a multiplier or a potential, plus the penalty on what is unmet. */
    double *cut_pressures, *node_pressures;
    double cut_stiffness, balance_stiffness;
    struct {
        double fees, paid_openings, amounts, openings;
    } totals; /* of the last gathering, which set the scales of the next */

    usage_list usages, former;
    listing *listings;
    uint32_t *crossed, *pressing;
    px_corner *corners;
    size_t crossed_count;
    size_t pressure_room, listing_room, crossed_room, pressing_room, corner_room;
    size_t cursor, former_cursor, sweeps_done;
    px_arena arena;
};

px_ascent *px_ascent_new(px_cuts *pool, px_error *error)
{
    const px_digraph *digraph = pool->subproblem->digraph;
    px_ascent *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    a->subproblem = pool->subproblem;
    a->pool = pool;
    a->potentials = PX_NEW(&a->arena, double, digraph->node_count);
    a->node_pressures = PX_NEW(&a->arena, double, digraph->node_count);
    if (px_arena_check(&a->arena, error))
        return a;
    px_ascent_free(a);
    return NULL;
}

void px_ascent_free(px_ascent *a)
{
    if (!a)
        return;
    free(a->cut_pressures);
    free(a->usages.items);
    free(a->former.items);
    free(a->listings);
    free(a->crossed);
    free(a->pressing);
    free(a->corners);
    px_arena_free(&a->arena);
    free(a);
}

static void count_in_totals(px_ascent *a, size_t arc, px_part part)
{
    const double fee = a->subproblem->digraph->fees[arc];
    a->totals.fees += fee * part.weight;
    a->totals.paid_openings += fee > 0 ? part.weight : 0;
    a->totals.amounts += part.flow * part.weight;
    a->totals.openings += part.flow > 0 ? part.weight : 0;
}

/* Sets the penalties by the totals, if those have a fee and an amount, and clears them. */
static void rescale(px_ascent *a)
{
    if (a->totals.fees > 0 && a->totals.amounts > 0) {
        const double fee = a->totals.fees / a->totals.paid_openings;
        const double amount = a->totals.amounts / a->totals.openings;
        a->cut_stiffness = CUT_STIFFNESS * fee;
        a->balance_stiffness = BALANCE_STIFFNESS * fee / (amount * amount);
    }
    memset(&a->totals, 0, sizeof a->totals);
}

void px_ascent_start(px_ascent *a, const double *flows, const double *potentials)
{
    const px_digraph *digraph = a->subproblem->digraph;
    a->first_flows = flows;
    a->cut_stiffness = a->balance_stiffness = 1;
    /* These scales hold for as long as the flows pay no fee, as when they all go short. */
    for (size_t arc = 0; arc < digraph->arc_count; arc++)
        count_in_totals(a, arc, (px_part){a->subproblem->capacities[arc], 1});
    rescale(a);
    for (size_t arc = 0; arc < digraph->arc_count; arc++) {
        if (flows[arc] > 0)
            count_in_totals(a, arc, (px_part){flows[arc], 1});
    }
    memcpy(a->potentials, potentials, digraph->node_count * sizeof *potentials);
}

static px_crossings crossings_of(const px_ascent *a, size_t usage)
{
    const listing l = a->listings[usage];
    const uint32_t *along = a->crossed + l.first;
    return (px_crossings){along, along + l.along_count, l.along_count, l.against_count};
}

/* How much more of a cut an arc covers with one flow than with another. */
PX_INLINE double gain_in(const px_shape *shape, double from, double to)
{
    return (to != SHUT ? px_share(shape, to) : 0) - (from != SHUT ? px_share(shape, from) : 0);
}

/* Changes the pressures as moving some weight from one flow to another does. */
static void press(px_ascent *a, size_t arc, const px_crossings *crossings, double from, double to,
                  double weight)
{
    const px_digraph *digraph = a->subproblem->digraph;
    const double relief = a->cut_stiffness * weight;
    for (size_t i = 0; i < crossings->along_count; i++) {
        const uint32_t k = crossings->along[i];
        a->cut_pressures[k] -= relief * gain_in(&a->pool->shapes[k], from, to);
    }
    for (size_t i = 0; (from == SHUT || to == SHUT) && i < crossings->against_count; i++)
        a->cut_pressures[crossings->against[i]] -= to == SHUT ? -relief : relief;
    const double push = a->balance_stiffness * weight * (px_greater(to, 0) - px_greater(from, 0));
    a->node_pressures[digraph->tails[arc]] += push;
    a->node_pressures[digraph->heads[arc]] -= push;
}

/* Gathering */

/* Sets the pressures as if no arc were used. */
static bool begin_gathering(px_ascent *a)
{
    const px_cuts *pool = a->pool;
    if (!PX_RESERVE(a->cut_pressures, a->pressure_room, pool->filed_count + 1) ||
        !PX_RESERVE(a->pressing, a->pressing_room, pool->filed_count + 1) ||
        !PX_RESERVE(a->corners, a->corner_room, pool->filed_count + 2))
        return false;
    rescale(a);
    for (size_t k = 0; k < pool->filed_count; k++)
        a->cut_pressures[k] = pool->multipliers[k] + a->cut_stiffness;
    for (size_t v = 0; v < a->subproblem->digraph->node_count; v++)
        a->node_pressures[v] = a->potentials[v] - a->balance_stiffness * a->subproblem->supplies[v];

    const usage_list spare = a->former;
    a->former = a->usages;
    a->usages = spare;
    a->usages.count = a->crossed_count = a->former_cursor = 0;
    return true;
}

static double reduced_cost(const px_digraph *digraph, const double *potentials, size_t arc)
{
    return digraph->costs[arc] + potentials[digraph->tails[arc]] - potentials[digraph->heads[arc]];
}

static bool nearly_pays(const px_ascent *a, size_t arc, const px_crossings *crossings)
{
    const px_digraph *digraph = a->subproblem->digraph;
    const double fee = digraph->fees[arc];
    const double margin = MARGIN / CUT_STIFFNESS * a->cut_stiffness;
    const double cost = reduced_cost(digraph, a->potentials, arc);
    const size_t count = px_find_corners(a->pool, crossings, a->pool->multipliers,
                                         a->subproblem->capacities[arc], a->corners);
    for (size_t i = 0; i < count; i++) {
        const px_corner c = a->corners[i];
        if (fee + cost * c.flow - c.reward < (c.flow > 0 ? margin : 0))
            return true;
    }
    return false;
}

static bool enlist(px_ascent *a, const px_usage *usage, const px_crossings *crossings)
{
    const size_t along = crossings->along_count, against = crossings->against_count;
    if (!PX_RESERVE(a->usages.items, a->usages.room, a->usages.count + 1) ||
        !PX_RESERVE(a->listings, a->listing_room, a->usages.count + 1) ||
        !PX_RESERVE(a->crossed, a->crossed_room, a->crossed_count + along + against + 1))
        return false;
    a->listings[a->usages.count] = (listing){a->crossed_count, (uint32_t)along, (uint32_t)against};
    a->usages.items[a->usages.count++] = *usage;
    memcpy(a->crossed + a->crossed_count, crossings->along, along * sizeof *a->crossed);
    memcpy(a->crossed + a->crossed_count + along, crossings->against, against * sizeof *a->crossed);
    a->crossed_count += along + against;
    for (const px_part *part = usage->parts; part < usage->parts + usage->part_count; part++) {
        press(a, usage->arc, crossings, SHUT, part->flow, part->weight);
        count_in_totals(a, usage->arc, *part);
    }
    return true;
}

/* The part with that flow, which is added if there is none and there is room; or else NULL. */
static px_part *part_for(px_usage *usage, double flow)
{
    for (size_t i = 0; i < usage->part_count; i++) {
        if (usage->parts[i].flow == flow)
            return &usage->parts[i];
    }
    if (usage->part_count == PX_MOST_PARTS)
        return NULL;
    usage->parts[usage->part_count] = (px_part){flow, 0};
    return &usage->parts[usage->part_count++];
}

static void open_fully(px_usage *usage)
{
    const double lack = 1 - px_opening_of(usage);
    if (lack > 1e-9) {
        px_part *idle = part_for(usage, 0);
        (idle ? idle : usage->parts)->weight += lack;
    }
}

static bool consider(px_ascent *a, size_t arc, bool reviews, px_meter *meter)
{
    const bool was_promising =
        a->former_cursor < a->former.count && a->former.items[a->former_cursor].arc == arc;
    a->former_cursor += was_promising;
    const uint8_t decision = a->subproblem->decisions[arc];
    if (!(was_promising || reviews) || decision == PX_CLOSED || a->subproblem->capacities[arc] == 0)
        return true;

    px_usage usage = {.arc = (uint32_t)arc};
    if (was_promising)
        usage = a->former.items[a->former_cursor - 1];
    else if (a->first_flows && a->first_flows[arc] > 0)
        part_for(&usage, a->first_flows[arc])->weight = 1;
    if (decision == PX_OPEN)
        open_fully(&usage);
    const px_crossings crossings = px_cuts_crossed(a->pool, arc, meter);
    meter->spent += 20 + 6 * crossings.along_count;
    if (reviews && usage.part_count == 0 && !nearly_pays(a, arc, &crossings))
        return true;
    return enlist(a, &usage, &crossings);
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
    a->first_flows = NULL;
    return !a->arena.failed;
}

/* Sweeping */

/* A flow, the price of having the arc open with it, and how much weight it has to give. */
typedef struct {
    double flow, price, weight;
} option;

typedef struct {
    option from, to;
    double gain;
} shift;

/* An arc's cuts that are under pressure. Those against it pay the same at every flow. */
typedef struct {
    px_crossings crossings; /* along it */
    size_t against_count;
    double fee, most_reward; /* less what those against pay; and of those along */
} market;

static market survey(const px_ascent *a, size_t arc, const px_crossings *crossings)
{
    market m = {.crossings.along = a->pressing};
    double twice_along = 0, twice_against = 0;
    for (size_t i = 0; i < crossings->along_count; i++) {
        const double pressure = a->cut_pressures[crossings->along[i]];
        a->pressing[m.crossings.along_count] = crossings->along[i];
        m.crossings.along_count += pressure > 0;
        twice_along += pressure + fabs(pressure);
    }
    for (size_t i = 0; i < crossings->against_count; i++) {
        const double pressure = a->cut_pressures[crossings->against[i]];
        m.against_count += pressure > 0;
        twice_against += pressure + fabs(pressure);
    }
    m.fee = a->subproblem->digraph->fees[arc] - twice_against / 2;
    m.most_reward = twice_along / 2;
    return m;
}

static double reward_at(const px_ascent *a, const market *m, double flow)
{
    double reward = 0;
    for (size_t i = 0; i < m->crossings.along_count; i++) {
        const uint32_t k = m->crossings.along[i];
        reward += a->cut_pressures[k] * px_share(&a->pool->shapes[k], flow);
    }
    return reward;
}

static double balance_curvature(const px_ascent *a, double from, double to)
{
    const double change = px_greater(to, 0) - px_greater(from, 0);
    return 2 * a->balance_stiffness * change * change;
}

/* How fast the saving of a shift shrinks as weight moves. */
static double curvature_of(const px_ascent *a, const market *m, double from, double to)
{
    double squares = from == SHUT || to == SHUT ? (double)m->against_count : 0;
    for (size_t i = 0; i < m->crossings.along_count; i++) {
        const double gain = gain_in(&a->pool->shapes[m->crossings.along[i]], from, to);
        squares += gain * gain;
    }
    /* A little more, for the cuts that it may bring under pressure. */
    return a->cut_stiffness * (squares + 0.1) + balance_curvature(a, from, to);
}

/* Keeps the shift to `to` that seems to gain most, by a guess at the squares of the gains. */
PX_INLINE void weigh(const px_ascent *a, const option *sources, size_t count, option to,
                     size_t cuts, shift *best)
{
    for (const option *from = sources; from < sources + count; from++) {
        const double saving = from->price - to.price;
        if (saving <= 0 || from->flow == to.flow)
            continue;
        const double square = from->flow == SHUT || to.flow == SHUT ? 0.25 : 0.1;
        const double squares = square * (double)cuts + 0.5;
        const double curvature =
            a->cut_stiffness * squares + balance_curvature(a, from->flow, to.flow);
        const double weight = px_lesser(saving / curvature, from->weight);
        const double gain = weight * (saving - weight * curvature / 2);
        if (gain > best->gain)
            *best = (shift){*from, to, gain};
    }
}

/* Of all shifts from a part of the arc to a corner or to closing, the most promising. */
static shift choose_shift(const px_ascent *a, const px_usage *usage, const market *m)
{
    const px_digraph *digraph = a->subproblem->digraph;
    const bool may_close = a->subproblem->decisions[usage->arc] == PX_UNDECIDED;
    const double cost = reduced_cost(digraph, a->node_pressures, usage->arc);
    const double fee = m->fee, capacity = a->subproblem->capacities[usage->arc];
    if (usage->part_count == 0 && fee + px_lesser(cost, 0) * capacity >= m->most_reward)
        return (shift){0};

    option sources[PX_MOST_PARTS + 1];
    size_t count = 0;
    for (; count < usage->part_count; count++) {
        const px_part part = usage->parts[count];
        const double price = fee + cost * part.flow - reward_at(a, m, part.flow);
        sources[count] = (option){part.flow, price, part.weight};
    }
    shift best = {0};
    const size_t cuts = m->crossings.along_count + m->against_count;
    if (may_close) {
        weigh(a, sources, count, (option){.flow = SHUT}, cuts, &best);
        sources[count++] = (option){SHUT, 0, px_greater(1 - px_opening_of(usage), 0)};
    }
    const size_t corners =
        px_find_corners(a->pool, &m->crossings, a->cut_pressures, capacity, a->corners);
    for (const px_corner *c = a->corners; c < a->corners + corners; c++)
        weigh(a, sources, count, (option){c->flow, fee + cost * c->flow - c->reward, 0}, cuts,
              &best);
    return best;
}

/* Makes room for a part with a new flow, by moving to it the part that disturbs least. */
static px_part *take_over(px_ascent *a, px_usage *usage, const px_crossings *crossings, double flow)
{
    px_part *taken = usage->parts;
    for (px_part *part = usage->parts + 1; part < usage->parts + usage->part_count; part++) {
        if (part->weight * fabs(part->flow - flow) < taken->weight * fabs(taken->flow - flow))
            taken = part;
    }
    press(a, usage->arc, crossings, taken->flow, flow, taken->weight);
    taken->flow = flow;
    return taken;
}

/* Returns whether anything has changed. */
static bool adjust(px_ascent *a, px_usage *usage, const px_crossings *crossings)
{
    const market m = survey(a, usage->arc, crossings);
    const shift s = choose_shift(a, usage, &m);
    if (!(s.gain > 1e-9 * a->cut_stiffness))
        return false;
    const double curvature = curvature_of(a, &m, s.from.flow, s.to.flow);
    const double weight = px_lesser((s.from.price - s.to.price) / curvature, s.from.weight);
    if (s.from.flow != SHUT) {
        px_part *part = part_for(usage, s.from.flow);
        part->weight -= weight;
        if (part->weight <= 0)
            *part = usage->parts[--usage->part_count];
    }
    if (s.to.flow != SHUT) {
        px_part *part = part_for(usage, s.to.flow);
        (part ? part : take_over(a, usage, crossings, s.to.flow))->weight += weight;
    }
    press(a, usage->arc, crossings, s.from.flow, s.to.flow, weight);
    return true;
}

/* The multipliers become the pressures, on which the same penalties then fall again. */
static void move_multipliers(px_ascent *a, px_meter *meter)
{
    const size_t nodes = a->subproblem->digraph->node_count;
    for (size_t k = 0; k < a->pool->filed_count; k++) {
        double *multiplier = &a->pool->multipliers[k], *pressure = &a->cut_pressures[k];
        const double moved = px_greater(*pressure, 0);
        *pressure += moved - *multiplier;
        *multiplier = moved;
    }
    for (size_t v = 0; v < nodes; v++) {
        const double step = a->node_pressures[v] - a->potentials[v];
        a->potentials[v] += step;
        a->node_pressures[v] += step;
    }
    meter->spent += 3 * a->pool->filed_count + nodes;
}

bool px_ascent_sweep(px_ascent *a, size_t sweeps, px_meter *meter)
{
    for (; a->sweeps_done < sweeps; a->sweeps_done++, a->cursor = 0) {
        for (; a->cursor < a->usages.count; a->cursor++) {
            if (px_has_run_out(meter))
                return false;
            const px_crossings crossings = crossings_of(a, a->cursor);
            px_usage *usage = &a->usages.items[a->cursor];
            const bool has_changed = adjust(a, usage, &crossings);
            const size_t passes = 2 + usage->part_count + 2 * (size_t)has_changed;
            meter->spent += passes * (25 + 4 * crossings.along_count) + 2 * crossings.against_count;
        }
        move_multipliers(a, meter);
    }
    a->sweeps_done = 0;
    return true;
}

const px_usage *px_ascent_usages(const px_ascent *a, size_t *count)
{
    *count = a->usages.count;
    return a->usages.items;
}

bool px_ascent_check(const px_ascent *a, px_error *error)
{
    return px_arena_check(&a->arena, error);
}
