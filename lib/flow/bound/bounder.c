/*
 * Rounds of cuts raise the bound at the root until it stalls. If the fees are few enough, a search
 * by branch and bound follows, with a round at each node. A round takes the scenarios in turn, and
 * the best of their bounds holds for all.
 */
#include "flow/bound/bounder.h"

#include "base/sum.h"
#include "flow/bound/presolve.h"
#include "flow/bound/relaxation.h"
#include "flow/bound/tree.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Relative to the best cost: what a node may save and yet be dropped, and what a proof may miss. */
#define NEGLIGIBLE 0x1p-46
#define TOLERANCE 1e-9

enum { WORK_OF_UPDATE = 3000000, MOST_CHOICES = 4096 };

typedef enum {
    STARTING,  /* the plain relaxation of the root */
    CUTTING,   /* at the root */
    BRANCHING, /* at any other node */
    SETTLING,  /* the plain relaxation of a node that the cuts leave nothing to decide in */
    FINISHED
} phase;

struct px_bounder {
    const px_digraph *digraph;
    px_routing best, relaxed; /* the latter is feasible between rounds */
    double unit;              /* of all costs, or 0 */
    double floor;             /* what the arcs with negative costs could earn, in any scenario */
    double bound;

    uint8_t *decisions;
    double *openings;
    px_relaxation *relaxations;
    px_workshop workshop;
    px_meter meter;

    phase phase;
    px_round round;
    size_t scenario, round_count, choice_count;
    double pace; /* the share of the gap that recent rounds have closed, each */

    px_tree tree;
    px_branch_point node;
    double node_bound, round_bound, last_bound;
    size_t node_rounds;
    double unsettled; /* the least bound of the leaves that rounding has kept open */
    px_arena arena;
};

static const px_round plain_round = {.proves = true};

/* Sets the floor, and the bound that needs no work. */
static void count_earnings(px_bounder *b, const double *capacities)
{
    const px_digraph *digraph = b->digraph;
    b->bound = -DBL_MAX;
    for (size_t scenario = 0; scenario < digraph->scenario_count; scenario++) {
        px_sum sum = {0};
        for (size_t arc = 0; arc < digraph->arc_count; arc++, capacities++) {
            if (digraph->costs[arc] < 0)
                px_sum_add(&sum, digraph->costs[arc] * *capacities);
        }
        const double least = px_sum_total(sum) * (1 + 4 * DBL_EPSILON);
        b->floor = px_lesser(b->floor, least);
        b->bound = px_greater(b->bound, least);
    }
}

static bool equip(px_bounder *b, const px_routing *start, px_error *error)
{
    const px_digraph *digraph = b->digraph;
    const size_t arcs = digraph->arc_count;
    const double *capacities = px_tighten_capacities(digraph, start, &b->arena);
    b->best = px_routing_take(digraph, &b->arena);
    b->relaxed = px_routing_take(digraph, &b->arena);
    b->decisions = PX_NEW(&b->arena, uint8_t, arcs);
    b->openings = PX_NEW(&b->arena, double, arcs);
    b->relaxations = PX_NEW(&b->arena, px_relaxation, digraph->scenario_count);
    if (!px_arena_check(&b->arena, error) ||
        !(b->workshop.separator = px_separator_new(digraph, error)) ||
        !(b->workshop.envelope = px_envelope_new(error)))
        return false;

    px_routing_copy(digraph, &b->best, start);
    px_routing_copy(digraph, &b->relaxed, start);
    count_earnings(b, capacities);
    for (size_t arc = 0; arc < arcs; arc++)
        b->choice_count += digraph->fees[arc] > 0;
    for (size_t s = 0; s < digraph->scenario_count; s++) {
        const px_subproblem subproblem = {digraph, capacities + s * arcs,
                                          px_supplies_in(digraph, s), b->decisions};
        if (!px_relaxation_start(&b->relaxations[s], subproblem, b->relaxed.flows + s * arcs,
                                 error))
            return false;
    }
    return b->choice_count > MOST_CHOICES || px_tree_start(&b->tree, digraph, error);
}

px_bounder *px_bounder_new(const px_digraph *digraph, const px_routing *start, px_error *error)
{
    px_bounder *b = px_allocate(sizeof *b, error);
    if (!b)
        return NULL;
    b->digraph = digraph;
    if (!equip(b, start, error)) {
        px_bounder_free(b);
        return NULL;
    }
    b->unit = px_cost_unit(digraph);
    b->round = plain_round;
    b->pace = 1;
    b->node.choice = PX_NONE;
    b->node_bound = b->round_bound = b->bound;
    b->unsettled = INFINITY;
    return b;
}

void px_bounder_free(px_bounder *b)
{
    if (!b)
        return;
    for (size_t s = 0; b->relaxations && s < b->digraph->scenario_count; s++)
        px_relaxation_free(&b->relaxations[s]);
    px_separator_free(b->workshop.separator);
    px_envelope_free(b->workshop.envelope);
    px_tree_free(&b->tree);
    px_arena_free(&b->arena);
    free(b);
}

/* A bound from here up leaves no room for a routing that is a whole unit cheaper than the best. */
static double cutoff(const px_bounder *b)
{
    const double dust = NEGLIGIBLE * fabs(b->best.cost);
    return b->best.cost - px_greater(dust, 0.99 * b->unit - dust);
}

static void decide_by_rises(px_bounder *b, const px_relaxation *r)
{
    const double room = cutoff(b) - px_envelope_bound(b->workshop.envelope);
    for (size_t choice = 0; choice < b->tree.choice_count; choice++) {
        const size_t arc = b->tree.arcs[choice];
        if (b->decisions[arc] != PX_UNDECIDED)
            continue;
        const px_rises rises = px_envelope_rises(b->workshop.envelope, &r->task, arc, &b->meter);
        if (rises.opened > room)
            b->decisions[arc] = PX_CLOSED;
        else if (rises.closed > room)
            b->decisions[arc] = PX_OPEN;
    }
}

static void finish_scenario(px_bounder *b, px_relaxation *r)
{
    if (b->round.proves) {
        b->round_bound = px_greater(b->round_bound, px_envelope_bound(b->workshop.envelope));
        b->node_bound = px_greater(b->node_bound, b->round_bound);
    }
    if (b->phase == STARTING)
        px_ascent_start(r->ascent, r->task.flows, px_envelope_potentials(b->workshop.envelope));
    else if (b->phase != SETTLING && b->round.proves && b->node_bound < cutoff(b))
        decide_by_rises(b, r);
}

static void plan_cutting(px_bounder *b)
{
    const size_t count = b->round_count++;
    const size_t every = 4;
    b->phase = CUTTING;
    b->round = (px_round){.cut_size = px_min(64, 1 + (size_t)(4 * count)),
                          .reviews = count < 8 || count % (size_t)2 == 0,
                          .sweeps = 8,
                          .proves = count % every == 0};
    if (b->round.proves)
        b->round.sweeps *= 2;
}

static void visit_next_node(px_bounder *b)
{
    px_tree_learn(&b->tree, &b->node, px_lesser(b->node_bound, b->best.cost));
    if (!px_tree_pop(&b->tree, cutoff(b), &b->node, b->decisions, &b->meter)) {
        b->phase = FINISHED;
        b->node_bound = INFINITY;
        return;
    }
    b->phase = BRANCHING;
    b->node_bound = b->node.bound;
    b->node_rounds = 0;
    b->last_bound = -INFINITY;
    b->round = (px_round){.reviews = true, .sweeps = 8, .proves = true};
}

/* Works out how far the scenarios have opened each arc, on average. */
static void find_openings(px_bounder *b)
{
    const px_digraph *digraph = b->digraph;
    const double share = 1 / (double)digraph->scenario_count;
    memset(b->openings, 0, digraph->arc_count * sizeof *b->openings);
    for (const px_relaxation *r = b->relaxations; r < b->relaxations + digraph->scenario_count;
         r++) {
        if (b->phase == SETTLING) {
            for (size_t arc = 0; arc < digraph->arc_count; arc++)
                if (r->task.flows[arc] > 0)
                    b->openings[arc] +=
                        share *
                        px_clamp(r->task.flows[arc] / r->subproblem.capacities[arc], 0.01, 0.99);
            continue;
        }
        size_t count;
        const px_usage *usages = px_ascent_usages(r->ascent, &count);
        for (size_t i = 0; i < count; i++)
            b->openings[usages[i].arc] += share * px_opening_of(&usages[i]);
    }
}

/* Splits the node, or else moves on to settling it, or from that to the next node. */
static bool branch(px_bounder *b, px_error *error)
{
    find_openings(b);
    size_t chosen = PX_NONE;
    double most = -INFINITY;
    for (size_t choice = 0; choice < b->tree.choice_count; choice++) {
        const size_t arc = b->tree.arcs[choice];
        const double opening = b->decisions[arc] == PX_UNDECIDED ? b->openings[arc] : 0;
        if (!(opening > 0 && opening < 1 - 1e-6))
            continue;
        const double merit = px_tree_merit(&b->tree, choice, b->digraph->fees[arc], opening);
        if (chosen == PX_NONE || merit > most) {
            most = merit;
            chosen = choice;
        }
    }
    b->meter.spent += 4 * b->tree.choice_count * b->digraph->scenario_count;
    if (chosen != PX_NONE) {
        const double opening = b->openings[b->tree.arcs[chosen]];
        if (!px_tree_split(&b->tree, b->decisions, b->node_bound, chosen, opening, error))
            return false;
    } else if (b->phase == SETTLING) {
        b->unsettled = px_lesser(b->unsettled, b->node_bound);
    } else {
        b->phase = SETTLING;
        b->round = plain_round;
        return true;
    }
    visit_next_node(b);
    return true;
}

static bool finish_round(px_bounder *b, px_error *error)
{
    if (b->round.proves) {
        b->relaxed.cost = px_routing_cost(b->digraph, b->relaxed.flows);
        px_routing_keep(b->digraph, &b->best, &b->relaxed);
        b->meter.spent += 3 * b->digraph->arc_count * b->digraph->scenario_count;
    }
    const double reached = b->round_bound;
    b->round_bound = -INFINITY;
    if (b->node_bound >= cutoff(b)) {
        visit_next_node(b);
        return true;
    }
    if (b->phase == BRANCHING) {
        const bool is_rising =
            reached - b->last_bound > 0.2 * (cutoff(b) - reached) || (reached < b->node.bound && 1);
        b->last_bound = px_greater(b->last_bound, reached);
        b->round.cut_size = ++b->node_rounds % (size_t)1 == 0 ? 16 : 0;
        return (is_rising && b->node_rounds < 12) || branch(b, error);
    }
    if (b->phase == SETTLING)
        return branch(b, error);
    if (b->phase == CUTTING && b->round.proves) {
        const double share = (b->node_bound - b->last_bound) / (b->best.cost - b->last_bound);
        b->pace += 0.5 * (share - b->pace);
    }
    b->last_bound = b->node_bound;
    if (b->round.proves && b->pace * b->choice_count < 1 && b->choice_count <= MOST_CHOICES)
        return branch(b, error);
    plan_cutting(b);
    return true;
}

static void raise_bound(px_bounder *b)
{
    const double open = px_lesser(b->node_bound, px_tree_least_bound(&b->tree));
    const double least = px_lesser(open, b->unsettled), cost = b->best.cost;
    const bool is_settled = b->unsettled >= px_lesser(cutoff(b), cost - TOLERANCE * fabs(cost));
    if (open >= cutoff(b))
        b->phase = FINISHED;
    b->bound = b->phase == FINISHED && is_settled ? cost : px_greater(b->bound, least);
}

bool px_bounder_update(px_bounder *b, px_error *error)
{
    b->meter.limit = b->meter.spent + WORK_OF_UPDATE;
    while (b->phase != FINISHED && !px_has_run_out(&b->meter)) {
        px_relaxation *r = &b->relaxations[b->scenario];
        bool is_done;
        /* One unit on a closed arc is then enough to drop the node. */
        r->task.deterrent = 2 * (b->best.cost - b->floor);
        if (!px_relaxation_advance(r, &b->round, &b->workshop, &b->meter, &is_done, error))
            return false;
        if (!is_done)
            break;
        finish_scenario(b, r);
        if (++b->scenario < b->digraph->scenario_count && b->node_bound < cutoff(b))
            continue;
        b->scenario = 0;
        if (!finish_round(b, error))
            return false;
    }
    raise_bound(b);
    return true;
}

void px_bounder_take(px_bounder *b, const px_routing *best)
{
    if (px_routing_keep(b->digraph, &b->best, best))
        raise_bound(b);
}

const px_routing *px_bounder_give(const px_bounder *b)
{
    return &b->best;
}

double px_bounder_bound(const px_bounder *b)
{
    return px_lesser(b->bound, b->best.cost);
}

double px_bounder_appetite(const px_bounder *b)
{
    return b->phase == FINISHED ? 0 : b->choice_count < 1000 ? 0.4 : 0.125;
}
