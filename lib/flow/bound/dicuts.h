/*
 * A pool of dicut inequalities. If a set of nodes lacks an amount d, every routing has
 *
 *     the sum, over the arcs that enter the set, of min(flow / d, opening) >= 1,
 *
 * where an arc's opening is 1 if its fee is paid. So too for a surplus and the arcs that leave.
 */
#ifndef PX_FLOW_BOUND_DICUTS_H
#define PX_FLOW_BOUND_DICUTS_H

#include "flow/bound/subproblem.h"

typedef struct {
    double amount;     /* d */
    double multiplier; /* never negative */
    uint64_t hash;
    uint32_t first, size; /* of its members */
    uint32_t idleness;    /* how many times running it has been filed without a multiplier */
    bool is_outward;
} px_dicut;

/* It starts zeroed but for the subproblem. */
typedef struct {
    const px_subproblem *subproblem;
    px_dicut *cuts; /* those filed, by rising amount, and then those added since */
    size_t count, filed_count;
    uint32_t *members;
    size_t member_count;

    uint32_t *starts, *entries; /* by node, the filed cuts that hold it: 2 * cut + is_outward */
    uint32_t *crossed;          /* the answer of px_dicuts_crossed() */
    uint64_t *hashes;           /* an open table of the cuts' */
    size_t hash_count, most_cuts, most_members;
    px_arena arena; /* replaced at each filing */
} px_dicuts;

/* Drops the cuts that have long been idle, files the others, and makes room for more. */
PX_MUST_USE bool px_dicuts_file(px_dicuts *pool, px_meter *meter, px_error *error);

/* A set's hash is the sum of its nodes' keys. */
static inline uint64_t px_node_key(uint32_t node)
{
    const uint64_t key = (node + (uint64_t)1) * 0x9e3779b97f4a7c15;
    return (key ^ key >> 29) * 0xbf58476d1ce4e5b9 | 1;
}

bool px_dicuts_have(const px_dicuts *pool, uint64_t hash);

static inline bool px_dicuts_are_full(const px_dicuts *pool)
{
    return pool->count == pool->most_cuts;
}

/* Adds the cut of a new set whose supplies do not add up to 0, if there is room. */
void px_dicuts_add(px_dicuts *pool, const uint32_t *nodes, size_t size);

/* Lists in pool->crossed, by rising amount, the filed cuts that count an arc. Returns how many. */
size_t px_dicuts_crossed(const px_dicuts *pool, size_t arc, px_meter *meter);

void px_dicuts_free(px_dicuts *pool);

#endif
