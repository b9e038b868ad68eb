#include "flow/bound/cuts.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

/* The limits keep a filing, which cannot be interrupted, within milliseconds. */
enum { MOST_CUTS = 1 << 16, MOST_MEMBERS = 1 << 19 };
enum { NEW_MEMBERS_PER_NODE = 32, MOST_IDLENESS = 2 };

/* An entry is a cut's number above two flags, and END follows each node's last. */
enum { OUTWARD = 1, COUNTS_AGAINST = 2, FLAG_BITS = 2 };
#define END UINT32_MAX

static uint64_t *slot_of(const px_cuts *pool, uint64_t hash)
{
    const size_t mask = pool->hash_count - 1;
    size_t slot = (hash >> 32) & mask;
    while (pool->hashes[slot] && pool->hashes[slot] != hash)
        slot = (slot + 1) & mask;
    return &pool->hashes[slot];
}

bool px_cuts_have(const px_cuts *pool, uint64_t hash)
{
    return *slot_of(pool, hash) != 0;
}

static void append(px_cuts *pool, px_cut cut, px_shape shape, double multiplier,
                   const uint32_t *nodes)
{
    cut.first = (uint32_t)pool->member_count;
    memcpy(pool->members + cut.first, nodes, cut.size * sizeof *nodes);
    pool->member_count += cut.size;
    pool->shapes[pool->count] = shape;
    pool->multipliers[pool->count] = multiplier;
    pool->cuts[pool->count++] = cut;
    *slot_of(pool, cut.hash) = cut.hash;
}

void px_cuts_add(px_cuts *pool, px_cut_kind kind, const uint32_t *nodes, size_t size)
{
    if (px_cuts_are_full(pool) || pool->member_count + size > pool->most_members)
        return;
    px_cut cut = {.hash = kind, .size = (uint32_t)size};
    double supply = 0;
    for (size_t i = 0; i < size; i++) {
        supply += pool->subproblem->supplies[nodes[i]];
        cut.hash += px_node_key(nodes[i]);
    }
    cut.is_outward = supply > 0;
    append(pool, cut, px_shape_of(kind, fabs(supply)), 0, nodes);
}

static void index_by_node(px_cuts *pool)
{
    const size_t nodes = pool->subproblem->digraph->node_count;
    for (size_t i = 0; i < pool->member_count; i++)
        pool->starts[pool->members[i]]++;
    for (uint32_t node = 0, end = 0; node < nodes; node++, end++) {
        pool->starts[node] = end += pool->starts[node];
        pool->entries[end] = END;
    }
    for (size_t k = pool->count; k-- > 0;) {
        const px_cut *cut = &pool->cuts[k];
        const uint32_t entry = (uint32_t)k << FLAG_BITS | (cut->is_outward ? OUTWARD : 0) |
                               (pool->shapes[k].above == 0 ? COUNTS_AGAINST : 0);
        for (size_t i = cut->first; i < cut->first + cut->size; i++)
            pool->entries[--pool->starts[pool->members[i]]] = entry;
    }
    pool->filed_count = pool->count;
}

/* An empty pool with room for the old one's cuts, and for a few more from each node. */
static px_cuts successor_of(const px_cuts *old)
{
    const size_t nodes = old->subproblem->digraph->node_count;
    px_cuts pool = {.subproblem = old->subproblem, .hash_count = 2};
    pool.most_cuts = px_min(MOST_CUTS, old->count + PX_CUT_KINDS * nodes);
    pool.most_members = px_min(MOST_MEMBERS, old->member_count + NEW_MEMBERS_PER_NODE * nodes);
    while (pool.hash_count < 2 * pool.most_cuts)
        pool.hash_count *= 2;
    pool.cuts = PX_NEW(&pool.arena, px_cut, pool.most_cuts);
    pool.shapes = PX_NEW(&pool.arena, px_shape, pool.most_cuts);
    pool.multipliers = PX_NEW(&pool.arena, double, pool.most_cuts);
    pool.members = PX_NEW(&pool.arena, uint32_t, pool.most_members);
    pool.starts = PX_NEW(&pool.arena, uint32_t, nodes);
    pool.entries = PX_NEW(&pool.arena, uint32_t, old->member_count + nodes);
    pool.along = PX_NEW(&pool.arena, uint32_t, old->count + 1);
    pool.against = PX_NEW(&pool.arena, uint32_t, old->count + 1);
    pool.hashes = PX_NEW(&pool.arena, uint64_t, pool.hash_count);
    return pool;
}

bool px_cuts_file(px_cuts *pool, px_meter *meter, px_error *error)
{
    PX_AUTO(px_cuts) old = *pool;
    *pool = successor_of(&old);
    double *amounts = PX_NEW(&old.arena, double, old.count);
    uint32_t *order = PX_NEW(&old.arena, uint32_t, old.count);
    if (!px_arena_check(&pool->arena, error) || !px_arena_check(&old.arena, error))
        return false;
    for (size_t k = 0; k < old.count; k++)
        amounts[k] = old.shapes[k].amount;
    if (!px_sort_values(amounts, old.count, order, error))
        return false;

    for (size_t k = 0; k < old.count; k++) {
        px_cut cut = old.cuts[order[k]];
        const double multiplier = old.multipliers[order[k]];
        cut.idleness = multiplier > 0 ? 0 : cut.idleness + 1;
        if (cut.idleness <= MOST_IDLENESS)
            append(pool, cut, old.shapes[order[k]], multiplier, old.members + cut.first);
    }
    index_by_node(pool);
    meter->spent +=
        2000 + 80 * old.count + 5 * old.member_count + 10 * old.subproblem->digraph->node_count;
    return true;
}

/* A merge without branches: an arc crosses the cuts that hold just one of its ends. */
px_crossings px_cuts_crossed(const px_cuts *pool, size_t arc, px_meter *meter)
{
    const px_digraph *digraph = pool->subproblem->digraph;
    const uint32_t *at_tail = pool->entries + pool->starts[digraph->tails[arc]];
    const uint32_t *at_head = pool->entries + pool->starts[digraph->heads[arc]];
    uint32_t *along = pool->along, *against = pool->against;
    size_t steps = 0;
    for (; (*at_tail & *at_head) != END; steps++) {
        const uint32_t tail = *at_tail, head = *at_head, entry = tail < head ? tail : head;
        const bool crosses = tail != head, is_along = (tail < head) == (entry & OUTWARD);
        *along = *against = entry >> FLAG_BITS;
        along += crosses & is_along;
        against += crosses & !is_along & ((entry & COUNTS_AGAINST) != 0);
        at_tail += tail <= head;
        at_head += head <= tail;
    }
    meter->spent += 20 + 4 * steps;
    return (px_crossings){pool->along, pool->against, (size_t)(along - pool->along),
                          (size_t)(against - pool->against)};
}

size_t px_find_corners(const px_cuts *pool, const px_crossings *crossings, const double *rates,
                       double capacity, px_corner *corners)
{
    double base = 0;
    for (size_t i = 0; i < crossings->against_count; i++)
        base += rates[crossings->against[i]];
    for (size_t i = 0; i < crossings->along_count; i++) {
        const uint32_t k = crossings->along[i];
        base += rates[k] * pool->shapes[k].above;
    }

    /* The reward is base + slope * flow, and a peak from the cuts of exactly that amount. */
    double flow = capacity, slope = 0, peak = 0;
    size_t count = 0;
    for (size_t i = crossings->along_count; i-- > 0;) {
        const double rate = rates[crossings->along[i]];
        const px_shape *shape = &pool->shapes[crossings->along[i]];
        if (rate == 0)
            continue;
        if (shape->amount < flow) {
            corners[count++] = (px_corner){flow, base + slope * flow + peak};
            flow = shape->amount;
            peak = 0;
        }
        base += rate * (shape->base - shape->above);
        slope += rate * shape->slope;
        peak += shape->amount == flow ? rate * shape->base : 0;
    }
    corners[count++] = (px_corner){flow, base + slope * flow + peak};
    corners[count++] = (px_corner){0, base};
    return count;
}

void px_cuts_free(px_cuts *pool)
{
    px_arena_free(&pool->arena);
}
