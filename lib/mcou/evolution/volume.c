/*
 * A point's own volume lies in a small box that its neighbours bound, and only a few points reach
 * into that box. Both are found in a tree over the points in Morton order, whose nodes hold the
 * best corner of all below them.
 */
#include "mcou/evolution/volume.h"

#include "base/memory.h"
#include "base/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { X, Y, Z, AXES, LEAF_SIZE = 8, MORTON_BITS = 17 };

typedef struct {
    double at[AXES];
} corner;

static const corner NOWHERE = {{INFINITY, INFINITY, INFINITY}};

struct px_volumes {
    size_t leaves; /* a power of two; node 1 is the root, and node `leaves` the first leaf */
    corner *nodes;
    corner *slots; /* the points, leaf by leaf; NOWHERE once removed */
    uint32_t *slot_of;
    corner *intruders, *steps; /* room for one query */
    px_arena arena;
};

static double morton_code(const double *point)
{
    uint64_t code = 0;
    for (size_t axis = 0; axis < AXES; axis++) {
        uint64_t bits = (uint64_t)(px_clamp(point[axis], 0, 1) * ((1 << MORTON_BITS) - 1));
        bits = (bits | bits << 32) & 0x001f00000000ffff;
        bits = (bits | bits << 16) & 0x001f0000ff0000ff;
        bits = (bits | bits << 8) & 0x100f00f00f00f00f;
        bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
        bits = (bits | bits << 2) & 0x1249249249249249;
        code |= bits << axis;
    }
    return (double)code;
}

static void refresh(px_volumes *v, size_t node)
{
    const bool leaf = node >= v->leaves;
    const corner *below = leaf ? &v->slots[(node - v->leaves) * LEAF_SIZE] : &v->nodes[2 * node];
    corner best = NOWHERE;
    for (size_t i = 0; i < (leaf ? LEAF_SIZE : 2); i++)
        for (size_t axis = 0; axis < AXES; axis++)
            best.at[axis] = below[i].at[axis] < best.at[axis] ? below[i].at[axis] : best.at[axis];
    v->nodes[node] = best;
}

static bool build(px_volumes *v, const px_matrix *points, px_error *error)
{
    const size_t count = points->rows;
    for (v->leaves = 1; v->leaves * LEAF_SIZE < count;)
        v->leaves *= 2;
    v->nodes = PX_NEW(&v->arena, corner, 2 * v->leaves);
    v->slots = PX_NEW(&v->arena, corner, v->leaves * LEAF_SIZE);
    v->slot_of = PX_NEW(&v->arena, uint32_t, count);
    v->intruders = PX_NEW(&v->arena, corner, count);
    v->steps = PX_NEW(&v->arena, corner, count + 2);
    double *codes = PX_NEW(&v->arena, double, count);
    uint32_t *order = PX_NEW(&v->arena, uint32_t, count);
    if (!px_arena_check(&v->arena, error))
        return false;

    for (size_t point = 0; point < count; point++)
        codes[point] = morton_code(px_row(points, point));
    if (!px_sort_values(codes, count, order, error))
        return false;
    for (uint32_t slot = 0; slot < count; slot++) {
        memcpy(v->slots[slot].at, px_row(points, order[slot]), sizeof(corner));
        v->slot_of[order[slot]] = slot;
    }
    for (size_t slot = count; slot < v->leaves * LEAF_SIZE; slot++)
        v->slots[slot] = NOWHERE;
    for (size_t node = 2 * v->leaves - 1; node > 0; node--)
        refresh(v, node);
    return true;
}

px_volumes *px_volumes_new(const px_matrix *points, px_error *error)
{
    px_volumes *volumes = px_allocate(sizeof *volumes, error);
    if (volumes && !build(volumes, points, error)) {
        px_volumes_free(volumes);
        return NULL;
    }
    return volumes;
}

typedef struct {
    corner low, high; /* the point, and the far corner of its box */
    size_t intruders;
} query;

/* A bit for each axis on which a point at this corner would shorten the box. */
static unsigned shortened_axes(const query *q, const corner *c)
{
    const bool x = c->at[X] <= q->low.at[X], y = c->at[Y] <= q->low.at[Y],
               z = c->at[Z] <= q->low.at[Z];
    return (unsigned)((y & z & (c->at[X] < q->high.at[X])) << X |
                      (x & z & (c->at[Y] < q->high.at[Y])) << Y |
                      (x & y & (c->at[Z] < q->high.at[Z])) << Z);
}

static void shrink_box(const px_volumes *v, query *q, size_t node)
{
    if (!shortened_axes(q, &v->nodes[node]))
        return;
    if (node < v->leaves) {
        shrink_box(v, q, 2 * node);
        shrink_box(v, q, 2 * node + 1);
        return;
    }
    const corner *leaf = &v->slots[(node - v->leaves) * LEAF_SIZE];
    for (const corner *c = leaf; c < leaf + LEAF_SIZE; c++) {
        for (unsigned axes = shortened_axes(q, c); axes != 0; axes &= axes - 1) {
            const int axis = __builtin_ctz(axes);
            q->high.at[axis] = c->at[axis];
        }
    }
}

static bool reaches_box(const query *q, const corner *c)
{
    return (c->at[X] < q->high.at[X]) & (c->at[Y] < q->high.at[Y]) & (c->at[Z] < q->high.at[Z]);
}

/* Lists them in order of Z, clipped to the box. */
static void find_intruders(px_volumes *v, query *q, size_t node)
{
    if (!reaches_box(q, &v->nodes[node]))
        return;
    if (node < v->leaves) {
        find_intruders(v, q, 2 * node);
        find_intruders(v, q, 2 * node + 1);
        return;
    }
    const corner *leaf = &v->slots[(node - v->leaves) * LEAF_SIZE];
    for (const corner *c = leaf; c < leaf + LEAF_SIZE; c++) {
        if (!reaches_box(q, c))
            continue;
        corner clipped;
        for (size_t axis = 0; axis < AXES; axis++)
            clipped.at[axis] = px_clamp(c->at[axis], q->low.at[axis], INFINITY);
        size_t i = q->intruders++;
        for (; i > 0 && v->intruders[i - 1].at[Z] > clipped.at[Z]; i--)
            v->intruders[i] = v->intruders[i - 1];
        v->intruders[i] = clipped;
    }
}

/* The steps ascend in X and descend in Y, between two ends that bound the box. */
static size_t add_step(corner *steps, size_t count, const corner *step)
{
    size_t place = 1;
    while (steps[place].at[X] < step->at[X])
        place++;
    if (steps[place - 1].at[Y] <= step->at[Y])
        return count;
    size_t end = place;
    while (end + 1 < count && steps[end].at[Y] >= step->at[Y])
        end++;
    memmove(steps + place + 1, steps + end, (count - end) * sizeof *steps);
    steps[place] = *step;
    return place + 1 + count - end;
}

/* Sums slices of the box in Z. All terms are positive, so nothing cancels. */
static double uncovered_volume(px_volumes *v, const query *q)
{
    corner *steps = v->steps;
    steps[0] = (corner){{q->low.at[X], q->high.at[Y]}};
    steps[1] = (corner){{q->high.at[X], q->low.at[Y]}};
    double volume = 0, bottom = q->low.at[Z];
    for (size_t i = 0, count = 2;; i++) {
        const double top = i < q->intruders ? v->intruders[i].at[Z] : q->high.at[Z];
        for (size_t s = 0; s + 1 < count && top > bottom; s++)
            volume += (steps[s + 1].at[X] - steps[s].at[X]) * (steps[s].at[Y] - q->low.at[Y]) *
                      (top - bottom);
        if (i == q->intruders)
            return volume;
        count = add_step(steps, count, &v->intruders[i]);
        bottom = top;
    }
}

double px_exclusive_volume(px_volumes *volumes, size_t point)
{
    const size_t slot = volumes->slot_of[point], leaf = volumes->leaves + slot / LEAF_SIZE;
    query q = {
        volumes->slots[slot], {{PX_VOLUME_REFERENCE, PX_VOLUME_REFERENCE, PX_VOLUME_REFERENCE}}, 0};
    volumes->slots[slot] = NOWHERE;

    /* Outwards from its own leaf, where the box shrinks soonest. */
    shrink_box(volumes, &q, leaf);
    for (size_t node = leaf; node > 1; node /= 2)
        shrink_box(volumes, &q, node ^ 1);
    const bool empty = !reaches_box(&q, &q.low);
    if (!empty)
        find_intruders(volumes, &q, 1);
    volumes->slots[slot] = q.low;
    return empty ? 0 : uncovered_volume(volumes, &q);
}

void px_volumes_remove(px_volumes *volumes, size_t point)
{
    const size_t slot = volumes->slot_of[point];
    volumes->slots[slot] = NOWHERE;
    for (size_t node = volumes->leaves + slot / LEAF_SIZE; node > 0; node /= 2)
        refresh(volumes, node);
}

void px_volumes_free(px_volumes *volumes)
{
    if (volumes)
        px_arena_free(&volumes->arena);
    free(volumes);
}
