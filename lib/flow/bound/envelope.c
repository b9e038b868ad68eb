#include "flow/bound/envelope.h"

#include "base/sum.h"
#include "flow/core/simplex.h"

#include <float.h>
#include <stdlib.h>

/*
 * A potential's rounding, times a vast capacity, could ruin the bound. Any potentials are valid,
 * and slightly smaller ones keep every arc with a positive price on the safe side.
 */
#define SHRINKAGE 0x1p-36

enum { SIMPLEX_STEP = 3 /* in the meter's units */ };

/* What an arc costs at some flow, less its rewards and apart from its cost for each unit. */
typedef struct {
    double flow, charge;
} point;

typedef enum { CUTTING, SOLVING, PROVING } stage;

struct px_envelope {
    px_digraph pieces; /* with the prices as its costs */
    uint32_t *owners;  /* the arcs that they are pieces of */
    double *flows;
    px_corner *corners;
    point *points;
    size_t piece_room, corner_room, point_room;
    px_simplex *simplex;

    stage stage;
    size_t cursor;
    px_sum value;     /* of the flows, as they are priced here */
    double losses[2]; /* what the potentials cannot prove of it: as they are, and shrunk */
    double bound;
    bool has_failed;
};

px_envelope *px_envelope_new(px_error *error)
{
    return px_allocate(sizeof(px_envelope), error);
}

void px_envelope_free(px_envelope *e)
{
    if (!e)
        return;
    free(e->pieces.tails);
    free(e->pieces.heads);
    free(e->pieces.costs);
    free(e->pieces.capacities);
    free(e->owners);
    free(e->flows);
    free(e->corners);
    free(e->points);
    px_simplex_free(e->simplex);
    free(e);
}

static bool make_room(px_envelope *e, size_t needed)
{
    if (needed <= e->piece_room)
        return true;
    size_t rooms[6];
    for (size_t i = 0; i < PX_LENGTH(rooms); i++)
        rooms[i] = e->piece_room;
    if (!PX_RESERVE(e->pieces.tails, rooms[0], needed) ||
        !PX_RESERVE(e->pieces.heads, rooms[1], needed) ||
        !PX_RESERVE(e->pieces.costs, rooms[2], needed) ||
        !PX_RESERVE(e->pieces.capacities, rooms[3], needed) ||
        !PX_RESERVE(e->owners, rooms[4], needed) || !PX_RESERVE(e->flows, rooms[5], needed))
        return false;
    e->piece_room = rooms[0];
    for (size_t i = 1; i < PX_LENGTH(rooms); i++)
        e->piece_room = px_min(e->piece_room, rooms[i]);
    return true;
}

/*
 * Lists an open arc's points by rising flow, and returns how many there are. The charges are
 * understated by more than the rounding here and in finding their envelope.
 */
static size_t find_points(px_envelope *e, const px_envelope_task *task, size_t arc, double fee,
                          px_meter *meter)
{
    const px_cuts *pool = task->pool;
    const px_crossings crossings =
        task->ignores_cuts ? (px_crossings){0} : px_cuts_crossed(pool, arc, meter);
    const size_t count = px_find_corners(pool, &crossings, pool->multipliers,
                                         pool->subproblem->capacities[arc], e->corners);
    double size = fee;
    for (size_t i = 0; i < crossings.along_count; i++)
        size += pool->multipliers[crossings.along[i]];
    for (size_t i = 0; i < crossings.against_count; i++)
        size += pool->multipliers[crossings.against[i]];
    const double terms = (double)(crossings.along_count + crossings.against_count);
    const double doubt = (16 * terms + 2) * DBL_EPSILON * size;
    for (size_t i = 0; i < count; i++) {
        const px_corner corner = e->corners[count - 1 - i];
        e->points[i] = (point){corner.flow, fee - corner.reward - doubt};
    }
    meter->spent += 30 + 12 * crossings.along_count;
    return count;
}

static double slope_between(point from, point to)
{
    return (to.charge - from.charge) / (to.flow - from.flow);
}

/* Keeps the points of the lower convex hull, and returns how many. */
static size_t keep_hull(point *points, size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        while (kept > 1 && slope_between(points[kept - 2], points[kept - 1]) >=
                               slope_between(points[kept - 2], points[i]))
            kept--;
        points[kept++] = points[i];
    }
    return kept;
}

/* Adds a piece at the arc's cost plus `extra`, rounded down, and moves flow from the arc to it. */
static void add_piece(px_envelope *e, const px_envelope_task *task, size_t arc, double length,
                      double extra)
{
    const px_digraph *digraph = task->pool->subproblem->digraph;
    const size_t piece = e->pieces.arc_count++;
    const double price = digraph->costs[arc] + extra;
    e->owners[piece] = (uint32_t)arc;
    e->pieces.tails[piece] = digraph->tails[arc];
    e->pieces.heads[piece] = digraph->heads[arc];
    e->pieces.costs[piece] =
        extra == 0 ? price : price - 2 * DBL_EPSILON * (fabs(price) + fabs(extra));
    e->pieces.capacities[piece] = length;
    e->flows[piece] = px_lesser(task->flows[arc], length);
    task->flows[arc] -= e->flows[piece];
}

static void cut_into_pieces(px_envelope *e, const px_envelope_task *task, size_t arc,
                            px_meter *meter)
{
    const px_subproblem *subproblem = task->pool->subproblem;
    const uint8_t decision = subproblem->decisions[arc];
    if (decision == PX_OPEN)
        px_sum_add(&e->value, subproblem->digraph->fees[arc]);
    if (decision == PX_CLOSED && task->flows[arc] > 0)
        add_piece(e, task, arc, task->flows[arc], task->deterrent);
    if (decision == PX_CLOSED || subproblem->capacities[arc] == 0)
        return;

    const bool may_close = decision == PX_UNDECIDED;
    point *points = e->points;
    size_t count = find_points(e, task, arc, may_close ? subproblem->digraph->fees[arc] : 0, meter);
    points[0].charge = px_lesser(points[0].charge, 0);
    px_sum_add(&e->value, points[0].charge);
    count = keep_hull(points, count);
    for (size_t i = 1; i < count; i++)
        add_piece(e, task, arc, points[i].flow - points[i - 1].flow,
                  slope_between(points[i - 1], points[i]));
}

static bool begin_cutting(px_envelope *e, const px_envelope_task *task)
{
    const px_cuts *pool = task->pool;
    e->pieces.node_count = pool->subproblem->digraph->node_count;
    e->pieces.arc_count = 0;
    e->value = (px_sum){0};
    e->losses[0] = e->losses[1] = 0;
    for (size_t k = 0; !task->ignores_cuts && k < pool->filed_count; k++)
        px_sum_add(&e->value, pool->multipliers[k]);
    return PX_RESERVE(e->corners, e->corner_room, pool->filed_count + 2) &&
           PX_RESERVE(e->points, e->point_room, pool->filed_count + 2) &&
           make_room(e, pool->subproblem->digraph->arc_count + pool->filed_count + 1);
}

static bool begin_solving(px_envelope *e, px_meter *meter)
{
    px_error out_of_memory = {0};
    px_simplex_free(e->simplex);
    e->simplex = px_simplex_new(&e->pieces, &out_of_memory);
    if (!e->simplex)
        return false;
    px_simplex_load(e->simplex, e->pieces.capacities, e->flows);
    px_simplex_price(e->simplex, e->pieces.costs);
    meter->spent += 500 + 2 * e->pieces.arc_count + 20 * e->pieces.node_count;
    return true;
}

static bool cut_arcs(px_envelope *e, const px_envelope_task *task, px_meter *meter)
{
    e->has_failed |= e->cursor == 0 && !begin_cutting(e, task);
    while (!e->has_failed && e->cursor < task->pool->subproblem->digraph->arc_count) {
        cut_into_pieces(e, task, e->cursor++, meter);
        e->has_failed = !make_room(e, e->pieces.arc_count + task->pool->filed_count + 1);
        meter->spent += 5;
        if (px_has_run_out(meter))
            return false;
    }
    e->cursor = 0;
    e->has_failed = e->has_failed || !begin_solving(e, meter);
    return !e->has_failed;
}

static bool run_simplex(px_envelope *e, px_meter *meter)
{
    if (px_has_run_out(meter))
        return false;
    const uint64_t before = px_simplex_effort(e->simplex);
    const bool is_done =
        px_simplex_improve(e->simplex, (size_t)(meter->limit - meter->spent) / SIMPLEX_STEP + 1);
    meter->spent += SIMPLEX_STEP * (px_simplex_effort(e->simplex) - before);
    return is_done;
}

/* The most that a piece could save by changing its flow, at a reduced price known within doubt. */
static double most_saved(double reduced, double doubt, double flow, double capacity)
{
    return px_greater((reduced + doubt) * flow, (doubt - reduced) * (capacity - flow));
}

static void prove_piece(px_envelope *e, const double *potentials, size_t piece)
{
    const double price = e->pieces.costs[piece], flow = e->flows[piece];
    const double capacity = e->pieces.capacities[piece];
    px_sum tension = {potentials[e->pieces.heads[piece]], 0};
    px_sum_add(&tension, -potentials[e->pieces.tails[piece]]);
    const double gap = price - tension.rounded, reduced = gap - tension.lost;
    const double shift = SHRINKAGE * tension.rounded;
    const double doubt = 2 * DBL_EPSILON * (fabs(gap) + fabs(tension.lost));
    const double rounding = 2 * DBL_EPSILON * fabs(price * flow);
    px_sum_add(&e->value, price * flow - rounding);
    e->losses[0] += most_saved(reduced, doubt, flow, capacity);
    e->losses[1] +=
        most_saved(reduced + shift, doubt + 2 * DBL_EPSILON * fabs(shift), flow, capacity);
}

static bool prove(px_envelope *e, const px_envelope_task *task, px_meter *meter)
{
    const double *potentials = px_envelope_potentials(e);
    for (; e->cursor < e->pieces.arc_count; e->cursor++, meter->spent += 10) {
        if (px_has_run_out(meter))
            return false;
        prove_piece(e, potentials, e->cursor);
        task->flows[e->owners[e->cursor]] += e->flows[e->cursor];
    }
    const double value = px_sum_total(e->value);
    const double loss = px_lesser(e->losses[0], e->losses[1]);
    e->bound = value - (2 * DBL_EPSILON * fabs(value) + (1 + 0x1p-20) * loss);
    e->bound = isfinite(e->bound) ? e->bound : -INFINITY;
    e->cursor = 0;
    return true;
}

bool px_envelope_solve(px_envelope *e, const px_envelope_task *task, px_meter *meter)
{
    if (e->stage == CUTTING && cut_arcs(e, task, meter))
        e->stage = SOLVING;
    if (e->stage == SOLVING && run_simplex(e, meter))
        e->stage = PROVING;
    if (e->stage != PROVING || !prove(e, task, meter))
        return false;
    e->stage = CUTTING;
    return true;
}

double px_envelope_bound(const px_envelope *e)
{
    return e->bound;
}

const double *px_envelope_potentials(const px_envelope *e)
{
    return px_simplex_potentials(e->simplex);
}

/* The bound counts the lesser of 0 and the arc's least reduced cost when open. */
px_rises px_envelope_rises(px_envelope *e, const px_envelope_task *task, size_t arc,
                           px_meter *meter)
{
    const px_digraph *digraph = task->pool->subproblem->digraph;
    const double *potentials = px_envelope_potentials(e);
    const double tension = potentials[digraph->heads[arc]] - potentials[digraph->tails[arc]];
    const double fee = digraph->fees[arc], cost = digraph->costs[arc];
    if (task->pool->subproblem->capacities[arc] == 0)
        return (px_rises){fee, 0};
    const size_t count = find_points(e, task, arc, fee, meter);
    double low = INFINITY, high = INFINITY;
    for (const point *p = e->points; p < e->points + count; p++) {
        const double reduced = p->charge + (cost - tension) * p->flow;
        const double size = fabs(p->charge) + (fabs(cost) + fabs(tension)) * p->flow;
        low = px_lesser(low, reduced - 2 * SHRINKAGE * size);
        high = px_lesser(high, reduced + 2 * SHRINKAGE * size);
    }
    return (px_rises){px_greater(low, 0), px_greater(-high, 0)};
}

bool px_envelope_check(const px_envelope *e, px_error *error)
{
    return !e->has_failed || px_fail_memory(error);
}
