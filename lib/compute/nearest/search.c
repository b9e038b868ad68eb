#include "compute/nearest/search.h"

#include <float.h>

typedef struct {
    const px_tree *tree;
    const px_space *space;
    px_search_room room;
} search;

typedef struct {
    px_seeker **members;
    size_t count;
} party;

static void tighten(const search *s, px_seeker *seeker)
{
    const double reach =
        px_sketch_reach(s->tree->sketcher, seeker->radius, seeker->list.squares[0]);
    seeker->reach = reach < FLT_MAX ? (float)reach : FLT_MAX;
}

/* Returns whether the row has made the list. */
static bool measure(const search *s, px_seeker *seeker, uint32_t row)
{
    if (row == seeker->own_row)
        return false;
    const double square =
        px_space_measure(s->space, &seeker->probe, row, seeker->list.squares[0], s->room.row);
    if (!px_shortlist_offer(&seeker->list, square, row))
        return false;
    tighten(s, seeker);
    return true;
}

/* Of a query with a leaf. Half a squared gap is the two halves less the product. */
typedef struct {
    px_seeker *seeker;
    const uint32_t *rows;
    const float *halves;
    float half, *products;
    size_t next; /* the likeliest row that is still to be measured, or PX_NONE */
} meeting;

static float bar_of(const meeting *m)
{
    return m->seeker->reach / 2 - m->half;
}

static bool survives(const meeting *m, size_t i)
{
    return m->halves[i] - m->products[i] < bar_of(m);
}

static void choose_next(const search *s, meeting *m)
{
    m->next = s->space->loops->likeliest(m->halves, m->products, bar_of(m));
    if (m->next != PX_NONE)
        px_space_prefetch(s->space, m->rows[m->next]);
}

static void measure_in_turn(const search *s, const meeting *m)
{
    for (size_t i = 0; i < PX_PANEL; i++)
        if (survives(m, i))
            px_space_prefetch(s->space, m->rows[i]);
    for (size_t i = 0; i < PX_PANEL; i++)
        if (survives(m, i))
            measure(s, m->seeker, m->rows[i]);
}

/* The likeliest go first, since they may rule out the rest; unless floats cannot tell them apart.
 */
static void measure_survivors(const search *s, meeting *m)
{
    enum { MOST_MISSES = 4 };
    for (size_t misses = 0; m->next != PX_NONE && survives(m, m->next);) {
        if (misses == MOST_MISSES) {
            measure_in_turn(s, m);
            return;
        }
        const uint32_t row = m->rows[m->next];
        m->products[m->next] = -INFINITY;
        choose_next(s, m);
        misses += !measure(s, m->seeker, row);
    }
}

static void scan_tile(const search *s, size_t leaf, party tile)
{
    const px_tree *tree = s->tree;
    const px_nearest_loops *loops = s->space->loops;
    const size_t width = tree->sketcher->width, stride = px_sketch_stride(tree->sketcher);
    const float halving = px_sketch_halving(tree->sketcher);
    _Alignas(64) float products[PX_TILE * PX_PANEL];
    meeting meetings[PX_TILE];
    for (size_t i = 0; i < tile.count; i++) {
        float *gap = s->room.gaps + i * stride;
        const float square =
            loops->subtract(tile.members[i]->sketch, px_tree_anchor(tree, leaf), width, gap);
        meetings[i] = (meeting){.seeker = tile.members[i],
                                .rows = tree->rows + leaf * PX_PANEL,
                                .halves = tree->halves + leaf * PX_PANEL,
                                .half = halving * square,
                                .products = products + i * PX_PANEL};
    }
    loops->multiply(s->room.gaps, tile.count, stride, px_tree_panel(tree, leaf), width, products);
    for (size_t i = 0; i < tile.count; i++)
        choose_next(s, &meetings[i]);
    for (size_t i = 0; i < tile.count; i++)
        measure_survivors(s, &meetings[i]);
}

static void scan(const search *s, size_t leaf, party p)
{
    for (size_t first = 0; first < p.count; first += PX_TILE)
        scan_tile(s, leaf, (party){p.members + first, px_min(PX_TILE, p.count - first)});
}

static bool may_gain(const search *s, size_t node, const px_seeker *seeker)
{
    const px_tree *tree = s->tree;
    const px_tree_node *own = &tree->nodes[node];
    /* Among many copies of the query, only earlier ones matter. */
    if (!px_beats(&seeker->list, 0, 0, own->earliest_row))
        return false;
    if (seeker->floors && !own->second)
        return seeker->floors[own->leaf] < seeker->reach / 2;
    return s->space->loops->squared_box_gap(seeker->sketch, px_tree_box(tree, node),
                                            tree->box_width) <= seeker->reach;
}

/* Swaps a member with the first after those chosen so far, whose number it returns. */
static size_t choose(party p, size_t chosen, size_t member, bool is_chosen)
{
    px_seeker *seeker = p.members[member];
    p.members[member] = p.members[chosen];
    p.members[chosen] = seeker;
    return chosen + is_chosen;
}

/* Visits all that may hold a nearer row. */
static void sweep(const search *s, size_t node, party p)
{
    const px_tree_node *own = &s->tree->nodes[node];
    size_t hopeful = 0;
    for (size_t i = 0; i < p.count; i++)
        hopeful = choose(p, hopeful, i, may_gain(s, node, p.members[i]));
    p.count = hopeful;
    if (!own->second) {
        scan(s, own->leaf, p);
    } else if (p.count > 0) {
        sweep(s, node + 1, p);
        sweep(s, own->second, p);
    }
}

/* Each query finishes its own side first, so that it meets the other with a short reach. */
static void descend(const search *s, size_t node, party p)
{
    const px_tree_node *own = &s->tree->nodes[node];
    if (!own->second || p.count == 0) {
        scan(s, own->leaf, p);
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < p.count; i++)
        count = choose(p, count, i, px_goes_first(own, p.members[i]->sketch));
    const party first = {p.members, count}, second = {p.members + count, p.count - count};
    descend(s, node + 1, first);
    descend(s, own->second, second);
    sweep(s, own->second, first);
    sweep(s, node + 1, second);
}

void px_search(const px_tree *tree, px_seeker **members, size_t count, px_search_room room)
{
    const search s = {tree, tree->sketcher->space, room};
    for (size_t i = 0; i < count; i++)
        tighten(&s, members[i]);
    descend(&s, 0, (party){members, count});
}
