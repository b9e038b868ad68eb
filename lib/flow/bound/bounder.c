/*
 * Rounds of cuts raise the bound at the root until it stalls. If the fees are few enough, a search
 * by branch and bound follows, with a few rounds at each node. A round takes the scenarios in turn,
 * and the best of their bounds holds for all.
 */
#include "flow/bound/bounder.h"

#include "base/sort.h"
#include "flow/bound/branching.h"
#include "flow/bound/presolve.h"
#include "flow/bound/relaxation.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Relative to the best cost: what a node may save and yet be dropped, and what a proof may miss. */
#define NEGLIGIBLE 1e-14
#define TOLERANCE 1e-9

enum {
    WORK_OF_UPDATE = 2000000,
    FEW_CHOICES = 1000,  /* so that a proof is likely */
    MOST_CHOICES = 4096, /* for branching */
    MOST_CUT_SCENARIOS = 8,
    MOST_NODE_ROUNDS = 12,
    ROUNDS_PER_PROOF = 4, /* of a bound, at the root */
    SWEEPS = 8
};

typedef enum {
    STARTING,  /* the plain relaxation of the root */
    CUTTING,   /* at the root */
    BRANCHING, /* at any other node */
    SETTLING,  /* the plain relaxation of a node in which the cuts leave nothing to decide */
    FINISHED
} phase;

struct px_bounder {
    const px_digraph *digraph;
    px_routing best, relaxed; /* the latter is feasible between rounds */
    size_t choice_count;
    double unit;  /* of all costs, or 0 */
    double floor; /* what the arcs with negative costs could earn, in any scenario */
    double bound;
    bool is_whole; /* every fee and cost */

    px_relaxation *relaxations;
    double *weaknesses; /* of the scenarios: minus their plain bounds */
    uint32_t *order;    /* of the scenarios, from the strongest */
    px_workshop workshop;
    px_meter meter;

    phase phase;
    px_round round;
    size_t turn, round_count;       /* within the round, and at this node */
    double round_bound, last_bound; /* of this round, and the best of the node's before it */
    double pace; /* the share of the gap that the root's bounds have closed lately */

    px_branching tree;
    px_branch_point node;
    uint8_t *decisions;
    double *openings;
    double node_bound, root_bound;
    double unsettled;   /* the least bound of the leaves that rounding has kept open */
    uint64_t root_work; /* done before branching */
    px_arena arena;
};

static const px_round plain_round = {.proves = true};
static const px_round first_node_round = {.reviews = true, .sweeps = SWEEPS, .proves = true};
static const px_round later_node_round = {
    .cut_size = 16, .reviews = true, .sweeps = SWEEPS, .proves = true};

static bool can_branch(const px_bounder *b)
{
    return b->choice_count <= MOST_CHOICES;
}

static bool start_scenario(px_bounder *b, size_t scenario, const double *capacities,
                           double *charges, px_error *error)
{
    const px_digraph *digraph = b->digraph;
    const size_t first = scenario * digraph->arc_count;
    const px_subproblem subproblem = {digraph, capacities + first,
                                      px_supplies_in(digraph, scenario), b->decisions};
    const double haulage = px_least_haulage(&subproblem);
    b->floor = px_lesser(b->floor, haulage);
    b->bound = px_greater(b->bound, haulage + px_least_outlay(&subproblem, charges));
    b->order[scenario] = (uint32_t)scenario;
    return px_relaxation_start(&b->relaxations[scenario], subproblem, b->relaxed.flows + first,
                               error);
}

static bool equip(px_bounder *b, const px_routing *start, px_error *error)
{
    const px_digraph *digraph = b->digraph;
    const size_t arcs = digraph->arc_count;
    const double *capacities = px_tighten_capacities(digraph, start, &b->arena);
    for (size_t arc = 0; arc < arcs; arc++)
        b->choice_count += digraph->fees[arc] > 0;
    b->openings = PX_NEW(&b->arena, double, can_branch(b) ? arcs : 0);
    b->best = px_routing_take(digraph, &b->arena);
    b->relaxed = px_routing_take(digraph, &b->arena);
    b->decisions = PX_NEW(&b->arena, uint8_t, arcs);
    b->relaxations = PX_NEW(&b->arena, px_relaxation, digraph->scenario_count);
    b->weaknesses = PX_NEW(&b->arena, double, digraph->scenario_count);
    double *charges = PX_NEW(&b->arena, double, digraph->node_count);
    b->order = PX_NEW(&b->arena, uint32_t, digraph->scenario_count);
    if (!px_arena_check(&b->arena, error) ||
        !(b->workshop.separator = px_separator_new(digraph, error)) ||
        !(b->workshop.envelope = px_envelope_new(error)))
        return false;

    px_routing_copy(digraph, &b->best, start);
    px_routing_copy(digraph, &b->relaxed, start);
    for (size_t s = 0; s < digraph->scenario_count; s++) {
        if (!start_scenario(b, s, capacities, charges, error))
            return false;
    }
    return !can_branch(b) || px_branching_start(&b->tree, digraph, error);
}

px_bounder *px_bounder_new(const px_digraph *digraph, const px_routing *start, px_error *error)
{
    px_bounder *b = px_allocate(sizeof *b, error);
    if (!b)
        return NULL;
    b->digraph = digraph;
    b->bound = -DBL_MAX;
    if (!equip(b, start, error)) {
        px_bounder_free(b);
        return NULL;
    }
    b->unit = px_cost_unit(digraph);
    b->is_whole = px_costs_are_whole(digraph);
    b->round = plain_round;
    b->pace = 1;
    b->node.choice = PX_NONE;
    b->node_bound = b->bound;
    b->round_bound = b->last_bound = -INFINITY;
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
    px_branching_free(&b->tree);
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

/* How many scenarios this round takes. Of many, only the strongest are worth their cuts. */
static size_t turn_count(const px_bounder *b)
{
    const size_t all = b->digraph->scenario_count;
    return b->round.sweeps == 0 ? all : px_min(all, MOST_CUT_SCENARIOS);
}

static void finish_turn(px_bounder *b, px_relaxation *r)
{
    if (!b->round.proves)
        return;
    const double bound = px_envelope_bound(b->workshop.envelope);
    b->round_bound = px_greater(b->round_bound, bound);
    b->node_bound = px_greater(b->node_bound, bound);
    if (b->phase == STARTING) {
        b->weaknesses[b->turn] = -bound;
        px_ascent_start(r->ascent, r->task.flows, px_envelope_potentials(b->workshop.envelope));
    } else if (b->phase != SETTLING && b->node_bound < cutoff(b)) {
        decide_by_rises(b, r);
    }
}

static void visit_next_node(px_bounder *b)
{
    px_branching_learn(&b->tree, &b->node, px_lesser(b->node_bound, b->best.cost));
    const bool has_node = px_branching_pop(&b->tree, cutoff(b), &b->node, b->decisions, &b->meter);
    b->phase = has_node ? BRANCHING : FINISHED;
    b->node_bound = has_node ? b->node.bound : INFINITY;
    b->last_bound = -INFINITY;
    b->round = first_node_round;
    b->round_count = 0;
}

/* Splits the node, or else moves on to settling it, or from that to the next node. */
static bool branch(px_bounder *b, px_error *error)
{
    const size_t turns = turn_count(b);
    memset(b->openings, 0, b->digraph->arc_count * sizeof *b->openings);
    for (size_t turn = 0; turn < turns; turn++)
        px_relaxation_add_openings(&b->relaxations[b->order[turn]], 1 / (double)turns, b->openings);
    b->meter.spent += (1 + 2 * turns) * b->digraph->arc_count;

    const size_t choice =
        px_branching_choose(&b->tree, b->digraph->fees, b->decisions, b->openings);
    if (choice != PX_NONE) {
        const double opening = b->openings[b->tree.arcs[choice]];
        if (!px_branching_split(&b->tree, b->decisions, b->node_bound, choice, opening, error))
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

/* The cuts' sets grow from round to round. The dearer steps are left out of some. */
static px_round root_round(size_t count)
{
    const bool proves = count % ROUNDS_PER_PROOF == ROUNDS_PER_PROOF - 1;
    return (px_round){.cut_size = 1 + 2 * count,
                      .reviews = count < ROUNDS_PER_PROOF || count % 2 == 0,
                      .sweeps = proves ? 2 * SWEEPS : SWEEPS,
                      .proves = proves};
}

/* The more choices there are, the less a branch is worth beside more cuts. */
static bool go_on_at_root(px_bounder *b, double reached, px_error *error)
{
    if (b->phase == CUTTING && b->round.proves) {
        const double share = (reached - b->last_bound) / (b->best.cost - b->last_bound);
        b->pace = (b->pace + px_greater(share, 0)) / 2;
    }
    b->last_bound = px_greater(b->last_bound, reached);
    b->root_bound = b->node_bound;
    b->root_work = b->meter.spent;
    if (b->phase == CUTTING && can_branch(b) && b->pace * (double)b->choice_count < 1)
        return branch(b, error);
    b->phase = CUTTING;
    b->round = root_round(b->round_count++);
    return true;
}

/* A node gets more rounds while it has yet to regain its parent's bound, or rises fast. */
static bool go_on_at_node(px_bounder *b, double reached, px_error *error)
{
    const bool is_rising = reached - b->last_bound > 0.3 * (cutoff(b) - reached);
    b->last_bound = px_greater(b->last_bound, reached);
    if (++b->round_count == MOST_NODE_ROUNDS || (!is_rising && reached >= b->node.bound))
        return branch(b, error);
    b->round = later_node_round;
    return true;
}

static bool finish_round(px_bounder *b, px_error *error)
{
    const px_digraph *digraph = b->digraph;
    const double reached = b->round_bound;
    b->round_bound = -INFINITY;
    if (b->round.proves && can_branch(b)) {
        b->relaxed.cost = px_routing_cost(digraph, b->relaxed.flows);
        px_routing_keep(digraph, &b->best, &b->relaxed);
        b->meter.spent += 3 * digraph->arc_count * digraph->scenario_count;
    }
    if (b->node_bound >= cutoff(b)) {
        visit_next_node(b);
        return true;
    }
    switch (b->phase) {
    case STARTING:
        return px_sort_values(b->weaknesses, digraph->scenario_count, b->order, error) &&
               go_on_at_root(b, reached, error);
    case CUTTING: return go_on_at_root(b, reached, error);
    case BRANCHING: return go_on_at_node(b, reached, error);
    default: return branch(b, error);
    }
}

static void raise_bound(px_bounder *b)
{
    const double open = px_lesser(b->node_bound, px_branching_least_bound(&b->tree));
    const double least = px_lesser(open, b->unsettled), cost = b->best.cost;
    const double tolerance = px_greater(TOLERANCE * fabs(cost), NEGLIGIBLE * -b->floor);
    const bool is_settled = b->unsettled >= px_lesser(cutoff(b), cost - tolerance);
    if (open >= cutoff(b))
        b->phase = FINISHED;
    b->bound = b->phase == FINISHED && is_settled ? cost : px_greater(b->bound, least);
}

bool px_bounder_update(px_bounder *b, px_error *error)
{
    b->meter.limit = b->meter.spent + WORK_OF_UPDATE;
    while (b->phase != FINISHED && !px_has_run_out(&b->meter)) {
        px_relaxation *r = &b->relaxations[b->order[b->turn]];
        bool is_done;
        /* One unit on a closed arc is then enough to drop the node. */
        r->task.deterrent = 2 * (b->best.cost - b->floor);
        if (!px_relaxation_advance(r, &b->round, &b->workshop, &b->meter, &is_done, error))
            return false;
        if (!is_done)
            break;
        finish_turn(b, r);
        if (++b->turn < turn_count(b) && b->node_bound < cutoff(b))
            continue;
        b->turn = 0;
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

/* Where all costs are whole numbers, so is the optimum. */
double px_bounder_bound(const px_bounder *b)
{
    return px_lesser(b->is_whole ? ceil(b->bound) + 0.0 /* not -0 */ : b->bound, b->best.cost);
}

/* Cuts deserve time while they gain, and a tree at first and then as far as it closes the gap. */
double px_bounder_appetite(const px_bounder *b)
{
    if (b->phase == FINISHED)
        return 0;
    const double usual = b->choice_count <= FEW_CHOICES ? 0.4 : 0.15, least = 0.04;
    if (b->phase <= CUTTING)
        return b->choice_count <= FEW_CHOICES ? usual : px_clamp(20 * b->pace, least, usual);
    const double updates = (double)(b->meter.spent - b->root_work) / WORK_OF_UPDATE;
    const double closed = (b->bound - b->root_bound) / (b->best.cost - b->root_bound);
    const double hope = px_greater(2 * closed / (1 + updates / 2000), usual / (1 + updates / 100));
    return px_clamp(hope, least, 0.6);
}
