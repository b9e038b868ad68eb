/*
 * Dominance for any number of criteria, by Bentley's multidimensional divide and conquer. Each
 * point gathers a gain from all that dominate it: the sum of their weights for a count, or the
 * highest of their ranks plus one for a rank.
 *
 * A split on an axis settles that axis for the low half against the high half, which leaves a
 * problem with one axis fewer. With none left, only the points' order remains: a merge.
 */
#include "base/threads.h"
#include "mcou/dominance/cloud.h"

#include <stdlib.h>

enum { CHUNK = 64, POINTS_PER_TASK = 4096 };

typedef int32_t lanes __attribute__((vector_size(16), may_alias));
enum { LANES = sizeof(lanes) / sizeof(int32_t) };

typedef struct {
    const px_cloud *cloud;
    int32_t *values;
    bool counting;
    int32_t limit; /* a point whose value is beyond it has nothing more to give or to get */
    _Atomic bool failed;
} division;

/* Points in ascending order. */
typedef struct {
    int32_t *points;
    size_t count;
} set;

static int32_t gain_from(const division *d, int32_t point)
{
    return d->counting ? d->cloud->weights[point] : d->values[point] + 1;
}

static int32_t combine(const division *d, int32_t a, int32_t b)
{
    return d->counting ? a + b : a > b ? a : b;
}

static void merge(division *d, set sources, set targets)
{
    int32_t gained = 0;
    for (size_t s = 0, t = 0; t < targets.count; t++) {
        const int32_t target = targets.points[t];
        for (; s < sources.count && sources.points[s] < target; s++)
            gained = combine(d, gained, gain_from(d, sources.points[s]));
        d->values[target] = combine(d, d->values[target], gained);
    }
}

/* What a target gains from the first `count` of a chunk of sources. */
static int32_t gather_gains(const division *d, const int32_t *places, const int32_t *gains,
                            size_t count, int32_t target, size_t axes)
{
    const size_t vectors = px_divide_up(count, LANES);
    lanes passed[CHUNK / LANES], total = {0};
    const lanes *from = (const lanes *)gains;
    for (size_t axis = 0; axis < axes; axis++, from = passed) {
        const int32_t own = px_cloud_axis(d->cloud, axis)[target];
        const lanes *theirs = (const lanes *)(places + axis * CHUNK);
        for (size_t v = 0; v < vectors; v++)
            passed[v] = from[v] & (theirs[v] < own);
    }
    for (size_t v = 0; v < vectors; v++) {
        if (d->counting)
            total += from[v];
        else
            total += (from[v] - total) & (from[v] > total);
    }
    return combine(d, combine(d, total[0], total[1]), combine(d, total[2], total[3]));
}

/* The sets may be one and the same, since a source's gain is read only once it has been passed. */
static void compare_all_pairs(division *d, set sources, set targets, size_t axes)
{
    int32_t *places = calloc((axes + 1) * CHUNK, sizeof *places), *gains = places + axes * CHUNK;
    if (!places) {
        d->failed = true;
        return;
    }
    for (size_t first = 0; first < sources.count; first += CHUNK) {
        const int32_t *chunk = sources.points + first;
        const size_t count = px_min(CHUNK, sources.count - first);
        for (size_t axis = 0; axis < axes; axis++)
            for (size_t s = 0; s < count; s++)
                places[axis * CHUNK + s] = px_cloud_axis(d->cloud, axis)[chunk[s]];
        memset(gains, 0, CHUNK * sizeof *gains);

        for (size_t passed = 0, t = 0; t < targets.count; t++) {
            const int32_t target = targets.points[t];
            for (; passed < count && chunk[passed] < target; passed++)
                gains[passed] = gain_from(d, chunk[passed]);
            if (passed > 0)
                d->values[target] = combine(d, d->values[target],
                                            gather_gains(d, places, gains, passed, target, axes));
        }
    }
    free(places);
}

typedef struct {
    int32_t low, high;
} extent;

static extent extent_of(const int32_t *places, set points)
{
    extent e = {INT32_MAX, 0};
    for (size_t i = 0; i < points.count; i++) {
        const int32_t place = places[points.points[i]];
        e.low = place < e.low ? place : e.low;
        e.high = place > e.high ? place : e.high;
    }
    return e;
}

/* The points up to a pivot, and those above it. Both are empty if memory runs out. */
typedef struct {
    set low, high;
} halves;

static void halves_free(halves *h)
{
    free(h->low.points);
}

static halves split(division *d, const int32_t *places, set points, extent range)
{
    const int32_t pivot = range.low + (range.high - range.low) / 2;
    int32_t *memory = malloc(2 * points.count * sizeof *memory);
    if (!memory) {
        d->failed = true;
        return (halves){0};
    }
    halves h = {{memory, 0}, {memory + points.count, 0}};
    for (size_t i = 0; i < points.count; i++) {
        const int32_t point = points.points[i];
        const bool low = places[point] <= pivot, open = d->counting || d->values[point] <= d->limit;
        h.low.points[h.low.count] = h.high.points[h.high.count] = point;
        h.low.count += low & open;
        h.high.count += (low ^ true) & open;
    }
    return h;
}

/* The sources' values are final, and they beat the targets on all axes from `axes` on. */
static void pass_gains(division *d, set sources, set targets, size_t axes)
{
    if (sources.count == 0 || targets.count == 0)
        return;
    if (axes == 0) {
        merge(d, sources, targets);
        return;
    }
    /* The more axes are left, the less a split saves. */
    if (px_min(sources.count, targets.count) <= CHUNK / 2 * axes) {
        compare_all_pairs(d, sources, targets, axes);
        return;
    }
    const int32_t *places = px_cloud_axis(d->cloud, axes - 1);
    const extent from = extent_of(places, sources), to = extent_of(places, targets);
    if (from.low > to.high)
        return;
    if (from.high < to.low) {
        pass_gains(d, sources, targets, axes - 1);
        return;
    }
    const extent overlap = {from.low > to.low ? from.low : to.low,
                            from.high < to.high ? from.high : to.high};
    PX_AUTO(halves) s = split(d, places, sources, overlap);
    PX_AUTO(halves) t = split(d, places, targets, overlap);
#pragma omp task default(shared) if (t.low.count > POINTS_PER_TASK)
    pass_gains(d, s.low, t.low, axes);
    pass_gains(d, s.low, t.high, axes - 1);
    pass_gains(d, s.high, t.high, axes);
#pragma omp taskwait
}

/* Makes the values final, given all gains from outside the set. */
static void settle(division *d, set points)
{
    const size_t axes = d->cloud->axes;
    if (points.count <= CHUNK) {
        compare_all_pairs(d, points, points, axes);
        return;
    }
    const int32_t *places = px_cloud_axis(d->cloud, axes - 1);
    PX_AUTO(halves) h = split(d, places, points, extent_of(places, points));
    /* A count, unlike a rank, does not depend on the dominators' own. */
#pragma omp task default(shared) if (d->counting && h.low.count > POINTS_PER_TASK)
    settle(d, h.low);
    pass_gains(d, h.low, h.high, axes - 1);
    settle(d, h.high);
#pragma omp taskwait
}

static bool divide(division *d, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const set all = {PX_NEW(&scratch, int32_t, d->cloud->size), d->cloud->size};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < all.count; i++)
        all.points[i] = (int32_t)i;
#pragma omp parallel if (px_part_count(all.count, POINTS_PER_TASK) > 1)
#pragma omp single
    settle(d, all);
    return !d->failed || px_fail_memory(error);
}

bool px_divide_ranks(const px_cloud *cloud, int32_t limit, int32_t *ranks, px_error *error)
{
    for (size_t point = 0; point < cloud->size; point++)
        ranks[point] = 1;
    return divide(&(division){.cloud = cloud, .values = ranks, .limit = limit}, error);
}

bool px_divide_counts(const px_cloud *cloud, int32_t *counts, px_error *error)
{
    return divide(&(division){.cloud = cloud, .values = counts, .counting = true}, error);
}
