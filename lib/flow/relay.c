#include "flow/relay.h"

#include "cluster/mail.h"
#include "cluster/parcel.h"
#include "flow/core/patch.h"
#include "flow/search/merger.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NEIGHBOURS = 64 }; /* one for each bit of a rank */

/* A letter is this, the improvements that led to its routing, and the patch for that. */
typedef struct {
    double cost; /* INFINITY if it brings no routing */
    uint64_t evaluations;
    uint32_t improvement_count;
    px_swarm_order order; /* upwards, and in a race, only PX_ORDER_END has a meaning */
} letterhead;

typedef struct {
    size_t rank;
    px_routing told, heard; /* the latest each way, to which the next patch applies */
    size_t finder;          /* of `heard` */
    px_swarm_order order;   /* of its latest letter */
} neighbour;

struct px_relay {
    px_board *board;
    px_cluster *cluster;
    neighbour neighbours[MOST_NEIGHBOURS]; /* the children by rising rank, and then the parent */
    size_t neighbour_count, child_count;
    neighbour *parent; /* NULL on the first rank */
    size_t told_count; /* of the trace's entries, those that are no news to the parent */
    bool is_racing;

    px_merger *merger; /* NULL for the classic swarm, which is a yardstick */
    px_routing blend;
    px_letter letter;
    px_text draft;
    px_arena arena;
};

static neighbour *add_neighbour(px_relay *r, size_t rank)
{
    neighbour *n = &r->neighbours[r->neighbour_count++];
    *n = (neighbour){.rank = rank,
                     .told = px_routing_take(r->board->digraph, &r->arena),
                     .heard = px_routing_take(r->board->digraph, &r->arena)};
    return n;
}

px_relay *px_relay_new(px_board *board, px_error *error)
{
    px_relay *r = px_allocate(sizeof *r, error);
    if (!r)
        return NULL;
    r->board = board;
    r->cluster = board->settings->cluster;
    const size_t own = px_own_rank(r->cluster);
    for (size_t bit = 1; !(own & bit) && own + bit < px_rank_count(r->cluster); bit *= 2)
        add_neighbour(r, own + bit);
    r->child_count = r->neighbour_count;
    if (own > 0)
        r->parent = add_neighbour(r, own & (own - 1));
    if (r->cluster && board->settings->method != PX_DESIGN_BPSO) {
        r->merger = px_merger_take(board->digraph, &r->arena);
        r->blend = px_routing_take(board->digraph, &r->arena);
    }
    if (px_arena_check(&r->arena, error))
        return r;
    px_relay_free(r);
    return NULL;
}

void px_relay_free(px_relay *r)
{
    if (!r)
        return;
    px_letter_free(&r->letter);
    px_text_free(&r->draft);
    px_arena_free(&r->arena);
    free(r);
}

static bool has_news_for(const px_relay *r, const neighbour *n)
{
    return r->board->design->best.cost < fmin(n->told.cost, n->heard.cost);
}

/* The parent is told who found the routing, and takes over the count of evaluations. */
static bool tell(px_relay *r, neighbour *n, px_swarm_order order, bool with_routing,
                 px_error *error)
{
    px_design *design = r->board->design;
    letterhead head = {.cost = with_routing ? design->best.cost : INFINITY, .order = order};
    if (n == r->parent) {
        if (with_routing)
            head.improvement_count =
                r->is_racing ? 1 : (uint32_t)(design->trace_count - r->told_count);
        head.evaluations = design->evaluations;
        design->evaluations = 0;
        r->told_count = design->trace_count;
    }
    r->draft.length = 0;
    PX_PACK(&r->draft, &head, 1);
    PX_PACK(&r->draft, design->trace + design->trace_count - head.improvement_count,
            head.improvement_count);
    if (with_routing) {
        px_patch_make(r->board->digraph, n->told.flows, design->best.flows, &r->draft);
        n->told.cost = design->best.cost;
    }
    return px_text_check(&r->draft, error) &&
           px_cluster_send(r->cluster, n->rank, px_text_span(&r->draft), error);
}

/* Takes in all but the routing, which is left in `heard`. */
static bool read_letter(px_relay *r, neighbour *n, px_error *error)
{
    px_span rest = px_text_span(&r->letter.body);
    letterhead head;
    if (!PX_UNPACK(&rest, &head, 1, error))
        return false;
    if (head.order > PX_ORDER_END)
        return px_refuse_parcel(error);
    n->order = head.order;
    r->board->is_stopped |= head.order == PX_ORDER_END;
    r->board->design->evaluations += head.evaluations;
    for (size_t i = 1; i <= head.improvement_count; i++) {
        px_improvement step;
        if (!PX_UNPACK(&rest, &step, 1, error) ||
            (i < head.improvement_count &&
             !px_board_mention(r->board, step.cost, step.particle, error)))
            return false;
        n->finder = step.particle;
    }
    n->heard.cost = fmin(n->heard.cost, head.cost);
    return px_patch_apply(r->board->digraph, rest, n->heard.flows, error);
}

static bool await_letter(px_relay *r, neighbour *n, px_error *error)
{
    return px_cluster_receive(r->cluster, n->rank, &r->letter, error) && read_letter(r, n, error);
}

/*
 * Posts what a neighbour has found since it last told of a routing of the cost `before`. In a race
 * this rank may have gained elsewhere meanwhile, so the two are merged. Whatever is then better
 * than the parent's routing is due to the latest finder here.
 */
static bool post_heard(px_relay *r, const neighbour *n, double before, px_error *error)
{
    const px_design *design = r->board->design;
    const px_routing *found = &n->heard;
    if (found->cost == before)
        return true;
    if (r->is_racing && r->merger && design->best.cost < before) {
        px_blend(r->merger, &r->blend, &design->best, found);
        found = r->blend.cost < found->cost ? &r->blend : found;
    }
    const size_t finder =
        n == r->parent ? design->trace[design->trace_count - 1].particle : n->finder;
    return px_board_post(r->board, found, finder, error);
}

static bool hear_child(px_relay *r, neighbour *child, px_error *error)
{
    const double before = child->heard.cost;
    return await_letter(r, child, error) && post_heard(r, child, before, error);
}

/* No letter is under way when an order is given, so both ways can go on from its routing. */
bool px_relay_order(px_relay *r, px_swarm_order order, px_error *error)
{
    const px_routing *best = &r->board->design->best;
    r->is_racing = order == PX_ORDER_RACE;
    /* The last child has the most ranks under it. */
    for (size_t i = r->child_count; i-- > 0;) {
        neighbour *child = &r->neighbours[i];
        const bool is_new = best->cost < child->told.cost;
        if (!tell(r, child, order, is_new, error))
            return false;
        if (is_new)
            px_routing_copy(r->board->digraph, &child->heard, best);
    }
    return px_cluster_flush(r->cluster, error);
}

bool px_relay_await_order(px_relay *r, px_swarm_order *order, px_error *error)
{
    neighbour *parent = r->parent;
    const double before = parent->heard.cost;
    if (!await_letter(r, parent, error))
        return false;
    *order = parent->order;
    if (parent->heard.cost == before)
        return true;
    if (!px_board_adopt(r->board, &parent->heard, error))
        return false;
    px_routing_copy(r->board->digraph, &parent->told, &parent->heard);
    r->told_count = r->board->design->trace_count;
    return true;
}

static bool tell_parent(px_relay *r, px_swarm_order order, px_error *error)
{
    return !r->parent || tell(r, r->parent, order, has_news_for(r, r->parent), error);
}

bool px_relay_gather(px_relay *r, px_error *error)
{
    for (size_t i = 0; i < r->child_count; i++)
        if (!hear_child(r, &r->neighbours[i], error))
            return false;
    return tell_parent(r, px_board_is_closed(r->board) ? PX_ORDER_END : PX_ORDER_STEP, error);
}

/* Of several letters, only the last routing is worth posting. */
static bool catch_up(px_relay *r, neighbour *n, px_error *error)
{
    const double before = n->heard.cost;
    while (px_cluster_poll(r->cluster, n->rank, &r->letter, error)) {
        if (r->letter.sender == PX_NONE)
            return post_heard(r, n, before, error);
        if (!read_letter(r, n, error))
            return false;
    }
    return false;
}

bool px_relay_gossip(px_relay *r, px_error *error)
{
    neighbour *const end = r->neighbours + r->neighbour_count;
    for (neighbour *n = r->neighbours; n < end; n++)
        if (!catch_up(r, n, error))
            return false;
    for (neighbour *n = r->neighbours; n < end; n++)
        if (has_news_for(r, n) && !tell(r, n, PX_ORDER_RACE, true, error))
            return false;
    return true;
}

/* A rank that ends first tells its parent, which thereupon ends too. */
bool px_relay_end(px_relay *r, px_error *error)
{
    neighbour *const end = r->neighbours + r->child_count;
    for (neighbour *child = r->neighbours; child < end; child++)
        if (!tell(r, child, PX_ORDER_END, false, error))
            return false;
    for (neighbour *child = r->neighbours; child < end; child++)
        while (child->order != PX_ORDER_END)
            if (!hear_child(r, child, error))
                return false;
    return tell_parent(r, PX_ORDER_END, error);
}
