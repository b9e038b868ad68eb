#include "flow/search/merger.h"

#include <math.h>

#define NOBODY UINT32_MAX

/* Of the depth-first search. Link 2i is the i-th differing arc at its tail, and 2i + 1 at its head.
 */
typedef struct {
    uint32_t next_link; /* that is still to be followed */
    uint32_t entry;     /* the link that led here */
    uint32_t order;     /* of its discovery, from 1 */
    uint32_t low;       /* the least order that its subtree reaches */
    uint32_t stacked;   /* how many arcs were on the stack before its entry */
} visit;

struct px_merger {
    const px_digraph *digraph;
    uint32_t *differing, *links, *stack;
    visit *visits;
    double *haulages, *changes; /* of the scenarios, relative to the dearest */
};

px_merger *px_merger_take(const px_digraph *digraph, px_arena *arena)
{
    px_merger *m = PX_NEW(arena, px_merger, 1);
    if (m)
        *m = (px_merger){
            .digraph = digraph,
            .differing = PX_NEW(arena, uint32_t, digraph->arc_count),
            .links = PX_NEW(arena, uint32_t, 2 * digraph->arc_count),
            .stack = PX_NEW(arena, uint32_t, digraph->arc_count),
            .visits = PX_NEW(arena, visit, digraph->node_count),
            .haulages = PX_NEW(arena, double, digraph->scenario_count),
            .changes = PX_NEW(arena, double, digraph->scenario_count),
        };
    return m;
}

static bool differs(const px_digraph *d, const double *ours, const double *theirs, size_t arc)
{
    for (size_t at = arc; at < d->scenario_count * d->arc_count; at += d->arc_count) {
        if (ours[at] != theirs[at])
            return true;
    }
    return false;
}

static uint32_t node_at(const px_merger *m, uint32_t link)
{
    return (link % 2 ? m->digraph->heads : m->digraph->tails)[m->differing[link / 2]];
}

/* Chains the links at each node, and returns how many arcs differ. */
static uint32_t link_differences(px_merger *m, const double *ours, const double *theirs)
{
    const px_digraph *d = m->digraph;
    for (size_t v = 0; v < d->node_count; v++)
        m->visits[v] = (visit){.next_link = NOBODY, .entry = NOBODY};
    uint32_t count = 0;
    for (uint32_t arc = 0; arc < d->arc_count; arc++) {
        if (differs(d, ours, theirs, arc))
            m->differing[count++] = arc;
    }
    for (uint32_t link = 0; link < 2 * count; link++) {
        visit *end = &m->visits[node_at(m, link)];
        m->links[link] = end->next_link;
        end->next_link = link;
    }
    return count;
}

static void note_haulages(px_merger *m, const double *flows, const double *elsewhere)
{
    const px_digraph *d = m->digraph;
    double dearest = -INFINITY;
    for (size_t s = 0; s < d->scenario_count; s++) {
        m->haulages[s] = d->scenario_count > 1 ? px_haulage(d, flows + s * d->arc_count) : 0;
        m->haulages[s] += elsewhere ? elsewhere[s] : 0;
        dearest = fmax(dearest, m->haulages[s]);
    }
    for (size_t s = 0; s < d->scenario_count; s++)
        m->haulages[s] -= dearest;
}

static void weigh_block(px_merger *m, const uint32_t *arcs, size_t count, double *ours,
                        const double *theirs)
{
    const px_digraph *d = m->digraph;
    double fees = 0, dearest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        fees += (px_is_open(d, theirs, arcs[i]) - px_is_open(d, ours, arcs[i])) * d->fees[arcs[i]];
    for (size_t s = 0; s < d->scenario_count; s++) {
        m->changes[s] = 0;
        for (size_t i = 0; i < count; i++) {
            const size_t at = s * d->arc_count + arcs[i];
            m->changes[s] += (theirs[at] - ours[at]) * d->costs[arcs[i]];
        }
        dearest = fmax(dearest, m->haulages[s] + m->changes[s]);
    }
    if (fees + dearest > 0)
        return;

    for (size_t s = 0; s < d->scenario_count; s++) {
        m->haulages[s] += m->changes[s] - dearest;
        for (size_t i = 0; i < count; i++)
            ours[s * d->arc_count + arcs[i]] = theirs[s * d->arc_count + arcs[i]];
    }
}

/* Hopcroft and Tarjan's search, through one connected part. A loop is a block of its own. */
static void merge_part(px_merger *m, uint32_t v, double *ours, const double *theirs)
{
    uint32_t discovered = 1, stacked = 0;
    m->visits[v].order = m->visits[v].low = discovered;
    for (;;) {
        visit *here = &m->visits[v];
        const uint32_t link = here->next_link;
        if (link == NOBODY) {
            if (here->entry == NOBODY)
                return;
            v = node_at(m, here->entry);
            if (here->low >= m->visits[v].order) {
                weigh_block(m, m->stack + here->stacked, stacked - here->stacked, ours, theirs);
                stacked = here->stacked;
            } else if (here->low < m->visits[v].low) {
                m->visits[v].low = here->low;
            }
            continue;
        }

        here->next_link = m->links[link];
        const uint32_t far_end = node_at(m, link ^ 1), arc = m->differing[link / 2];
        visit *there = &m->visits[far_end];
        if (there == here) {
            weigh_block(m, &arc, 1, ours, theirs);
        } else if (there->order == 0) {
            discovered++;
            *there = (visit){there->next_link, link, discovered, discovered, stacked};
            m->stack[stacked++] = arc;
            v = far_end;
        } else if (there->order < here->order && link != (here->entry ^ 1)) {
            m->stack[stacked++] = arc;
            here->low = there->order < here->low ? there->order : here->low;
        }
    }
}

void px_merge(px_merger *m, double *ours, const double *theirs, const double *elsewhere)
{
    const uint32_t count = link_differences(m, ours, theirs);
    note_haulages(m, ours, elsewhere);
    for (uint32_t link = 0; link < 2 * count; link += 2) {
        const uint32_t v = node_at(m, link);
        if (m->visits[v].order == 0)
            merge_part(m, v, ours, theirs);
    }
}

void px_blend(px_merger *m, px_routing *blend, const px_routing *ours, const px_routing *theirs)
{
    px_routing_copy(m->digraph, blend, ours);
    px_merge(m, blend->flows, theirs->flows, NULL);
    blend->cost = px_routing_cost(m->digraph, blend->flows);
}
