#include "compute/nearest/search.h"

#include <float.h>

typedef struct {
    const px_tree *tree;
    const px_space *space;
    double *scratch;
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
    seeker->bar = (float)(seeker->reach / 2 - seeker->half);
}

static void measure(const search *s, px_seeker *seeker, uint32_t row)
{
    if (row == seeker->own_row)
        return;
    const double square =
        px_space_measure(s->space, &seeker->probe, row, seeker->list.squares[0], s->scratch);
    if (px_shortlist_offer(&seeker->list, square, row))
        tighten(s, seeker);
}

/* The likeliest go first, since they may rule out the rest. One is fetched while one is measured.
 */
static void measure_survivors(const search *s, px_seeker *seeker, size_t leaf, float *products,
                              size_t next)
{
    const uint32_t *rows = s->tree->rows + leaf * PX_PANEL;
    const float *halves = s->tree->halves + leaf * PX_PANEL;
    while (next != PX_NONE && halves[next] - products[next] < seeker->bar) {
        const uint32_t row = rows[next];
        products[next] = -INFINITY;
        next = s->space->loops->likeliest(halves, products, seeker->bar);
        if (next != PX_NONE)
            px_space_prefetch(s->space, rows[next]);
        measure(s, seeker, row);
    }
}

static void scan(const search *s, size_t leaf, party p)
{
    const px_tree *tree = s->tree;
    const px_nearest_loops *loops = s->space->loops;
    _Alignas(64) float products[PX_TILE * PX_PANEL];
    for (size_t first = 0; first < p.count; first += PX_TILE) {
        px_seeker **tile = p.members + first;
        const size_t count = px_min(PX_TILE, p.count - first);
        const float *sketches[PX_TILE];
        size_t firsts[PX_TILE];
        for (size_t i = 0; i < count; i++)
            sketches[i] = tile[i]->sketch;
        loops->multiply(sketches, count, px_tree_panel(tree, leaf), tree->sketcher->width,
                        products);
        for (size_t i = 0; i < count; i++) {
            firsts[i] = loops->likeliest(tree->halves + leaf * PX_PANEL, products + i * PX_PANEL,
                                         tile[i]->bar);
            if (firsts[i] != PX_NONE)
                px_space_prefetch(s->space, tree->rows[leaf * PX_PANEL + firsts[i]]);
        }
        for (size_t i = 0; i < count; i++)
            measure_survivors(s, tile[i], leaf, products + i * PX_PANEL, firsts[i]);
    }
}

static bool may_gain(const search *s, size_t node, const px_seeker *seeker)
{
    const px_tree *tree = s->tree;
    const px_tree_node *own = &tree->nodes[node];
    /* Among many copies of the query, only earlier ones matter. */
    if (!px_beats(&seeker->list, 0, 0, own->earliest_row))
        return false;
    if (seeker->floors && !own->second)
        return seeker->floors[own->leaf] < seeker->bar;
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

void px_search(const px_tree *tree, px_seeker **members, size_t count, double *scratch)
{
    const search s = {tree, tree->sketcher->space, scratch};
    for (size_t i = 0; i < count; i++) {
        members[i]->half = px_sketch_half(tree->sketcher, members[i]->sketch);
        tighten(&s, members[i]);
    }
    descend(&s, 0, (party){members, count});
}
