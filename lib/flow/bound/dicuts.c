#include "flow/bound/dicuts.h"

#include "base/sort.h"

#include <math.h>
#include <string.h>

/* The limits keep a filing, which cannot be interrupted, within milliseconds. */
enum { MOST_CUTS = 1 << 15, MOST_MEMBERS = 1 << 19, MEMBERS_OF_NEW_CUT = 32 };
#define MOST_IDLENESS 3

/* Ends each node's entries. */
#define END UINT32_MAX

static uint64_t *slot_of(const px_dicuts *pool, uint64_t hash)
{
    const size_t mask = pool->hash_count - 1;
    size_t slot = (hash >> 32) & mask;
    while (pool->hashes[slot] && pool->hashes[slot] != hash)
        slot = (slot + 1) & mask;
    return &pool->hashes[slot];
}

bool px_dicuts_have(const px_dicuts *pool, uint64_t hash)
{
    return *slot_of(pool, hash) != 0;
}

static void append(px_dicuts *pool, px_dicut cut, const uint32_t *nodes)
{
    cut.first = (uint32_t)pool->member_count;
    memcpy(pool->members + cut.first, nodes, cut.size * sizeof *nodes);
    pool->member_count += cut.size;
    pool->cuts[pool->count++] = cut;
    *slot_of(pool, cut.hash) = cut.hash;
}

void px_dicuts_add(px_dicuts *pool, const uint32_t *nodes, size_t size)
{
    if (px_dicuts_are_full(pool) || pool->member_count + size > pool->most_members)
        return;
    px_dicut cut = {.size = (uint32_t)size};
    double supply = 0;
    for (size_t i = 0; i < size; i++) {
        supply += pool->subproblem->supplies[nodes[i]];
        cut.hash += px_node_key(nodes[i]);
    }
    cut.amount = fabs(supply);
    cut.is_outward = supply > 0;
    append(pool, cut, nodes);
}

static void index_by_node(px_dicuts *pool)
{
    const size_t nodes = pool->subproblem->digraph->node_count;
    for (size_t i = 0; i < pool->member_count; i++)
        pool->starts[pool->members[i]]++;
    for (uint32_t node = 0, end = 0; node < nodes; node++, end++) {
        pool->starts[node] = end += pool->starts[node];
        pool->entries[end] = END;
    }
    for (size_t k = pool->count; k-- > 0;) {
        const px_dicut *cut = &pool->cuts[k];
        for (size_t i = cut->first; i < cut->first + cut->size; i++)
            pool->entries[--pool->starts[pool->members[i]]] = (uint32_t)(2 * k + cut->is_outward);
    }
    pool->filed_count = pool->count;
}

/* An empty pool with room for the old one's cuts, and for a few more from each node. */
static px_dicuts successor_of(const px_dicuts *old)
{
    const size_t nodes = old->subproblem->digraph->node_count;
    px_dicuts pool = {.subproblem = old->subproblem, .hash_count = 2};
    pool.most_cuts = px_min(MOST_CUTS, old->count + (size_t)2 * nodes);
    pool.most_members = px_min(MOST_MEMBERS, old->member_count + MEMBERS_OF_NEW_CUT * nodes);
    while (pool.hash_count < 2 * pool.most_cuts)
        pool.hash_count *= 2;
    pool.cuts = PX_NEW(&pool.arena, px_dicut, pool.most_cuts);
    pool.members = PX_NEW(&pool.arena, uint32_t, pool.most_members);
    pool.starts = PX_NEW(&pool.arena, uint32_t, nodes);
    pool.entries = PX_NEW(&pool.arena, uint32_t, old->member_count + nodes);
    pool.crossed = PX_NEW(&pool.arena, uint32_t, old->count + 1);
    pool.hashes = PX_NEW(&pool.arena, uint64_t, pool.hash_count);
    return pool;
}

bool px_dicuts_file(px_dicuts *pool, px_meter *meter, px_error *error)
{
    PX_AUTO(px_dicuts) old = *pool;
    *pool = successor_of(&old);
    double *amounts = PX_NEW(&old.arena, double, old.count);
    uint32_t *order = PX_NEW(&old.arena, uint32_t, old.count);
    if (!px_arena_check(&pool->arena, error) || !px_arena_check(&old.arena, error))
        return false;
    for (size_t k = 0; k < old.count; k++)
        amounts[k] = old.cuts[k].amount;
    if (!px_sort_values(amounts, old.count, order, error))
        return false;

    for (size_t k = 0; k < old.count; k++) {
        px_dicut cut = old.cuts[order[k]];
        cut.idleness = cut.multiplier > 0 ? 0 : cut.idleness + 1;
        if (cut.idleness <= MOST_IDLENESS)
            append(pool, cut, old.members + cut.first);
    }
    index_by_node(pool);
    meter->spent +=
        2000 + 80 * old.count + 5 * old.member_count + 10 * old.subproblem->digraph->node_count;
    return true;
}

/* A merge without branches, of the inward cuts of the head alone and the outward of the tail. */
size_t px_dicuts_crossed(const px_dicuts *pool, size_t arc, px_meter *meter)
{
    const px_digraph *digraph = pool->subproblem->digraph;
    const uint32_t *at_tail = pool->entries + pool->starts[digraph->tails[arc]];
    const uint32_t *at_head = pool->entries + pool->starts[digraph->heads[arc]];
    size_t count = 0, steps = 0;
    for (; (*at_tail & *at_head) != END; steps++) {
        const uint32_t tail = *at_tail, head = *at_head, least = tail < head ? tail : head;
        pool->crossed[count] = least / 2;
        count += ((tail < head) & tail) | ((head < tail) & ~head);
        at_tail += tail <= head;
        at_head += head <= tail;
    }
    meter->spent += 20 + 4 * steps;
    return count;
}

void px_dicuts_free(px_dicuts *pool)
{
    px_arena_free(&pool->arena);
}
