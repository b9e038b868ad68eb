/*
 * A pool of inequalities that every routing obeys. Take a set of nodes that lacks an amount d; for
 * a surplus, turn all arcs round. Each open arc across its border covers a share of it, and the
 * shares add up to 1 at least. By the arc's flow x, they are:
 *
 *                     entering                 leaving
 *                     x < d   x = d   x > d
 *     PX_DICUT        x / d     1       1         0      enough must enter
 *     PX_COVER        1 / 2     1       1         0      two arcs do, unless one has enough
 *     PX_OVERFLOW     1 / 2     1       0         1      and if one has too much, another leaves
 *     PX_SPILL        x / d     1       0         1      the same, by amount
 */
#ifndef PX_FLOW_BOUND_CUTS_H
#define PX_FLOW_BOUND_CUTS_H

#include "base/random.h"
#include "flow/bound/subproblem.h"

typedef enum { PX_DICUT, PX_COVER, PX_OVERFLOW, PX_SPILL, PX_CUT_KINDS } px_cut_kind;

typedef struct {
    double amount;             /* d */
    double base, slope, above; /* the share is base + slope * x below it, and `above` above it */
} px_shape;

static inline px_shape px_shape_of(px_cut_kind kind, double amount)
{
    const bool is_by_amount = kind == PX_DICUT || kind == PX_SPILL;
    return (px_shape){amount, is_by_amount ? 0 : 0.5, is_by_amount ? 1 / amount : 0,
                      kind == PX_DICUT || kind == PX_COVER};
}

static inline double px_share(const px_shape *shape, double flow)
{
    const double below = shape->base + shape->slope * flow;
    return flow < shape->amount ? below : flow > shape->amount ? shape->above : 1;
}

typedef struct {
    uint64_t hash;
    uint32_t first, size; /* of its members */
    uint32_t idleness;    /* how many times running it has been filed without a multiplier */
    bool is_outward;      /* for a surplus */
} px_cut;

/* The cuts in which an arc has a share: the `along` by rising amount, and the `against`. */
typedef struct {
    const uint32_t *along, *against;
    size_t along_count, against_count;
} px_crossings;

/* It starts zeroed but for the subproblem, and must be filed before any other use. */
typedef struct {
    const px_subproblem *subproblem;
    px_cut *cuts; /* those filed, by rising amount, and then those added since */
    px_shape *shapes;
    double *multipliers; /* never negative */
    size_t count, filed_count;
    uint32_t *members;
    size_t member_count;

    uint32_t *starts, *entries; /* by node, the filed cuts that hold it */
    uint32_t *along, *against;  /* for px_cuts_crossed() */
    uint64_t *hashes;           /* an open table of the cuts' */
    size_t hash_count, most_cuts, most_members;
    px_arena arena; /* replaced at each filing */
} px_cuts;

/* Drops the cuts that have long been idle, files the others, and makes room for more. */
PX_MUST_USE bool px_cuts_file(px_cuts *pool, px_meter *meter, px_error *error);

/* A cut's hash is the sum of its kind and its nodes' keys. */
static inline uint64_t px_node_key(uint32_t node)
{
    return px_mix(0, node);
}

bool px_cuts_have(const px_cuts *pool, uint64_t hash);

static inline bool px_cuts_are_full(const px_cuts *pool)
{
    return pool->count == pool->most_cuts;
}

/* Adds a new cut, if there is room. The nodes' supplies must not add up to 0. */
void px_cuts_add(px_cuts *pool, px_cut_kind kind, const uint32_t *nodes, size_t size);

/* Of the filed cuts. The answer lasts until the next call. */
px_crossings px_cuts_crossed(const px_cuts *pool, size_t arc, px_meter *meter);

/* What an open arc earns at some flow, when each cut pays for its share. */
typedef struct {
    double flow, reward;
} px_corner;

/*
 * Lists the corners of an arc's reward from its capacity down to 0, and returns how many there are:
 * at most along_count + 2. Between two, the reward is no more than on the line that joins them.
 * The rates of these cuts must not be negative.
 */
size_t px_find_corners(const px_cuts *pool, const px_crossings *crossings, const double *rates,
                       double capacity, px_corner *corners);

void px_cuts_free(px_cuts *pool);

#endif
