/*
 * The tree starts as a star of free, imaginary arcs from each node to an extra one, the top. None
 * leads out of the top, so they never carry flow, and need no large price to keep them empty. Every
 * node can send flow up to the top, and Cunningham's choice of the leaving arc keeps that so, which
 * rules out cycling.
 */
#include "flow/core/simplex.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define NOBODY UINT32_MAX

enum { CAN_RISE = 1, CAN_FALL = 2, SMALLEST_BLOCK = 16 };

typedef struct {
    uint32_t parent, depth;
    uint32_t arc; /* to or from the parent; NOBODY if it is imaginary */
    uint32_t first_child, next, previous;
    bool points_up;
    double price; /* of a unit from the parent down to the node */
    double doubt; /* times DBL_EPSILON, a bound on the rounding in its potential */
} node;

struct px_simplex {
    const px_digraph *digraph;
    const double *capacities, *prices;
    double *flows, *potentials;
    node *nodes;
    uint8_t *freedoms; /* of the arcs */
    size_t block, cursor;
    uint64_t effort;
    bool has_moved; /* any flow, since the tree was planted */
    px_arena arena;
};

px_simplex *px_simplex_new(const px_digraph *digraph, px_error *error)
{
    px_simplex *s = px_allocate(sizeof *s, error);
    if (!s)
        return NULL;
    s->digraph = digraph;
    s->nodes = PX_NEW(&s->arena, node, digraph->node_count + 1);
    s->potentials = PX_NEW(&s->arena, double, digraph->node_count + 1);
    s->freedoms = PX_NEW(&s->arena, uint8_t, digraph->arc_count);
    if (px_arena_check(&s->arena, error))
        return s;
    px_simplex_free(s);
    return NULL;
}

void px_simplex_free(px_simplex *s)
{
    if (s)
        px_arena_free(&s->arena);
    free(s);
}

static void attach(node *nodes, uint32_t child, uint32_t parent)
{
    const uint32_t sibling = nodes[parent].first_child;
    nodes[child].parent = parent;
    nodes[child].next = sibling;
    nodes[child].previous = NOBODY;
    if (sibling != NOBODY)
        nodes[sibling].previous = child;
    nodes[parent].first_child = child;
}

static void detach(node *nodes, uint32_t child)
{
    const node *n = &nodes[child];
    if (n->previous == NOBODY)
        nodes[n->parent].first_child = n->next;
    else
        nodes[n->previous].next = n->next;
    if (n->next != NOBODY)
        nodes[n->next].previous = n->previous;
}

static void plant(px_simplex *s)
{
    const uint32_t top = (uint32_t)s->digraph->node_count;
    s->nodes[top] = (node){.parent = NOBODY, .first_child = NOBODY};
    for (uint32_t v = 0; v < top; v++) {
        s->nodes[v] = (node){.depth = 1, .arc = NOBODY, .first_child = NOBODY, .points_up = true};
        attach(s->nodes, v, top);
        s->potentials[v] = 0;
    }
    s->has_moved = false;
}

static void note_freedom(px_simplex *s, size_t arc)
{
    const double flow = s->flows[arc];
    s->freedoms[arc] = (uint8_t)((flow < s->capacities[arc]) * CAN_RISE | (flow > 0) * CAN_FALL);
}

void px_simplex_load(px_simplex *s, const double *capacities, double *flows)
{
    s->capacities = capacities;
    s->flows = flows;
    s->block = px_max(SMALLEST_BLOCK, (size_t)sqrt((double)s->digraph->arc_count));
    s->cursor = 0;
    for (size_t arc = 0; arc < s->digraph->arc_count; arc++)
        note_freedom(s, arc);
    plant(s);
    s->effort += s->digraph->arc_count;
}

/* Works out the depths and potentials of a subtree afresh, so that errors do not pile up. */
static void survey(px_simplex *s, uint32_t root)
{
    node *nodes = s->nodes;
    size_t visited = 0;
    for (uint32_t v = root;;) {
        node *n = &nodes[v];
        s->potentials[v] = s->potentials[n->parent] + n->price;
        n->doubt = nodes[n->parent].doubt + fabs(s->potentials[v]);
        n->depth = nodes[n->parent].depth + 1;
        visited++;
        if (n->first_child != NOBODY) {
            v = n->first_child;
            continue;
        }
        while (v != root && nodes[v].next == NOBODY)
            v = nodes[v].parent;
        if (v == root)
            break;
        v = nodes[v].next;
    }
    s->effort += visited;
}

static void read_price(const px_simplex *s, node *n)
{
    n->price = n->points_up ? -s->prices[n->arc] : s->prices[n->arc];
}

void px_simplex_price(px_simplex *s, const double *prices)
{
    const size_t top = s->digraph->node_count;
    s->prices = prices;
    for (size_t v = 0; v < top; v++) {
        if (s->nodes[v].arc != NOBODY)
            read_price(s, &s->nodes[v]);
    }
    for (uint32_t v = s->nodes[top].first_child; v != NOBODY; v = s->nodes[v].next)
        survey(s, v);
}

PX_INLINE double reduced_price(const px_simplex *s, size_t arc)
{
    return s->prices[arc] + s->potentials[s->digraph->tails[arc]] -
           s->potentials[s->digraph->heads[arc]];
}

static double rounding_in(const px_simplex *s, size_t arc)
{
    const node *tail = &s->nodes[s->digraph->tails[arc]], *head = &s->nodes[s->digraph->heads[arc]];
    return 2 * DBL_EPSILON * (fabs(s->prices[arc]) + tail->doubt + head->doubt);
}

/* The most promising arc of the next block that has any; or PX_NONE. */
static size_t choose_entering(px_simplex *s)
{
    static const double rise_gains[] = {0, -1, 0, -1}, fall_gains[] = {0, 0, 1, 1};
    const size_t arcs = s->digraph->arc_count;
    size_t chosen = PX_NONE, seen = 0;
    double most = 0;
    while (chosen == PX_NONE && seen < arcs) {
        const size_t end = px_min(s->cursor + s->block, arcs);
        for (size_t arc = s->cursor; arc < end; arc++) {
            const double reduced = reduced_price(s, arc);
            const double by_rising = rise_gains[s->freedoms[arc]] * reduced;
            const double by_falling = fall_gains[s->freedoms[arc]] * reduced;
            const double gain = by_rising > by_falling ? by_rising : by_falling;
            if (gain > most && gain > rounding_in(s, arc)) {
                most = gain;
                chosen = arc;
            }
        }
        seen += end - s->cursor;
        s->cursor = end < arcs ? end : 0;
    }
    s->effort += seen;
    return chosen;
}

static double room_on(const px_simplex *s, size_t arc, bool rises)
{
    return rises ? s->capacities[arc] - s->flows[arc] : s->flows[arc];
}

static double room_above(const px_simplex *s, const node *n, bool upward)
{
    if (n->arc == NOBODY)
        return upward ? INFINITY : 0;
    return room_on(s, n->arc, n->points_up == upward);
}

/* Flow goes from the apex down to the source, along the entering arc, and up from the sink. */
typedef struct {
    uint32_t source, sink, apex;
    uint32_t blocked; /* the node whose arc leaves the tree; NOBODY if the entering arc blocks */
    bool blocked_above_sink;
    double amount;
} cycle;

/* Of the arcs that block, the last one after the apex leaves. */
static cycle trace(px_simplex *s, size_t arc, bool rises)
{
    const uint32_t tail = s->digraph->tails[arc], head = s->digraph->heads[arc];
    cycle c = {.source = rises ? tail : head, .sink = rises ? head : tail, .blocked = NOBODY};
    c.amount = room_on(s, arc, rises);
    uint32_t down = c.source, up = c.sink;
    for (; down != up; s->effort++) {
        const bool upward = s->nodes[up].depth >= s->nodes[down].depth;
        uint32_t *v = upward ? &up : &down;
        const double room = room_above(s, &s->nodes[*v], upward);
        if (room < c.amount || (upward && room == c.amount)) {
            c.amount = room;
            c.blocked = *v;
            c.blocked_above_sink = upward;
        }
        *v = s->nodes[*v].parent;
    }
    c.apex = up;
    return c;
}

static void add_flow(px_simplex *s, size_t arc, double amount)
{
    s->flows[arc] += amount;
    note_freedom(s, arc);
}

static void push_up(px_simplex *s, uint32_t from, uint32_t apex, double amount)
{
    for (uint32_t v = from; v != apex; v = s->nodes[v].parent)
        add_flow(s, s->nodes[v].arc, s->nodes[v].points_up ? amount : -amount);
}

/* Cuts the tree above `cut`, and hangs that part by its node `v` from `parent`. */
static void rehang(px_simplex *s, uint32_t v, uint32_t parent, uint32_t arc, uint32_t cut)
{
    for (;;) {
        node *n = &s->nodes[v];
        const uint32_t old_parent = n->parent, old_arc = n->arc;
        detach(s->nodes, v);
        attach(s->nodes, v, parent);
        n->arc = arc;
        n->points_up = s->digraph->tails[arc] == v;
        read_price(s, n);
        if (v == cut)
            return;
        parent = v;
        v = old_parent;
        arc = old_arc;
    }
}

static void pivot(px_simplex *s, size_t arc)
{
    const bool rises = reduced_price(s, arc) < 0;
    const cycle c = trace(s, arc, rises);
    if (c.amount > 0) {
        add_flow(s, arc, rises ? c.amount : -c.amount);
        push_up(s, c.sink, c.apex, c.amount);
        push_up(s, c.source, c.apex, -c.amount);
        s->has_moved = true;
    }
    if (c.blocked != NOBODY) {
        const uint32_t moved = c.blocked_above_sink ? c.sink : c.source;
        rehang(s, moved, c.blocked_above_sink ? c.source : c.sink, (uint32_t)arc, c.blocked);
        survey(s, moved);
    }
}

/* A hugely priced arc that has been emptied, but is still in the tree, drowns the prices below. */
static bool is_drowned(const px_simplex *s)
{
    double dearest_used = 0, dearest_idle = 0;
    for (size_t v = 0; v < s->digraph->node_count; v++) {
        const node *n = &s->nodes[v];
        if (n->arc == NOBODY)
            continue;
        double *dearest =
            s->freedoms[n->arc] == (CAN_RISE | CAN_FALL) ? &dearest_used : &dearest_idle;
        *dearest = fabs(n->price) > *dearest ? fabs(n->price) : *dearest;
    }
    return dearest_idle > 0x1p12 * dearest_used;
}

bool px_simplex_improve(px_simplex *s, size_t effort)
{
    const uint64_t start = s->effort;
    do {
        const size_t arc = choose_entering(s);
        if (arc != PX_NONE)
            pivot(s, arc);
        else if (s->has_moved && is_drowned(s))
            plant(s);
        else
            return true;
    } while (s->effort - start < effort);
    return false;
}

const double *px_simplex_potentials(const px_simplex *s)
{
    return s->potentials;
}

uint64_t px_simplex_effort(const px_simplex *s)
{
    return s->effort;
}
