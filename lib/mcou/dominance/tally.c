/*
 * Counts of dominators for up to three criteria. A sweep in one order that keeps sums over a second
 * settles two criteria. The third is settled by halving: the lower half against the upper.
 */
#include "base/threads.h"
#include "mcou/dominance/cloud.h"

enum { FEW_POINTS = 64, POINTS_PER_TASK = 4096, DIGIT_BITS = 3, DIGITS = 1 << DIGIT_BITS };
enum { MOST_LEVELS = 11 }; /* for 31 bits */

typedef int32_t lanes __attribute__((vector_size(16), may_alias, aligned(4)));
enum { LANES = sizeof(lanes) / sizeof(int32_t) };

/*
 * Sums of the weights below a key. A level has an entry for each prefix of a key's digits: the sum
 * for the prefixes that are lower in their last digit alone. Unlike a Fenwick tree's, its loops are
 * as long for one key as for another, so no branch is missed.
 */
typedef struct {
    int32_t *levels[MOST_LEVELS];
    size_t height;
} tally;

/* For at least FEW_POINTS keys, twice their number of entries is enough. */
static size_t tally_room(size_t keys)
{
    return 2 * px_max(keys, FEW_POINTS);
}

static tally tally_in(int32_t *memory, size_t keys)
{
    tally t = {0};
    do {
        keys = px_divide_up(keys, DIGITS);
        t.levels[t.height++] = memset(memory, 0, keys * DIGITS * sizeof *memory);
        memory += keys * DIGITS;
    } while (keys > 1);
    return t;
}

/* Adds a weight at a key, and returns the sum below that key. */
PX_INLINE int32_t enter(const tally *t, uint32_t key, int32_t weight)
{
    static const int32_t above[2 * DIGITS] = {[DIGITS] = -1, -1, -1, -1, -1, -1, -1, -1};
    int32_t sum = 0;
    for (size_t level = 0; level < t->height; level++, key /= DIGITS) {
        lanes *siblings = (lanes *)&t->levels[level][key - key % DIGITS];
        const lanes *mask = (const lanes *)&above[DIGITS - 1 - key % DIGITS];
        sum += t->levels[level][key];
        for (size_t v = 0; v < DIGITS / LANES; v++)
            siblings[v] += mask[v] & weight;
    }
    return sum;
}

static bool count_on_one_axis(const px_cloud *cloud, int32_t *counts, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    int32_t *memory = PX_NEW(&scratch, int32_t, tally_room(cloud->size));
    if (!px_arena_check(&scratch, error))
        return false;
    const tally t = tally_in(memory, cloud->size);
    for (size_t point = 0; point < cloud->size; point++)
        counts[point] = enter(&t, (uint32_t)cloud->places[point], cloud->weights[point]);
    return true;
}

typedef struct {
    int32_t point, weight, count;
    int32_t key; /* its place on the second axis, among the points of its span */
} entry;

/* Consecutive points, in the order of the first axis, with room to work in. */
typedef struct {
    size_t first, size;
    entry *entries, *spare;
    int32_t *memory; /* two for each point */
} span;

static void count_pairs(span s, int32_t *counts)
{
    lanes keys[FEW_POINTS / LANES] = {{0}}, weights[FEW_POINTS / LANES] = {{0}};
    lanes points[FEW_POINTS / LANES] = {{0}};
    for (size_t i = 0; i < s.size; i++) {
        keys[i / LANES][i % LANES] = s.entries[i].key;
        points[i / LANES][i % LANES] = s.entries[i].point;
    }
    for (size_t i = 0; i < s.size; i++) {
        const entry e = s.entries[i];
        lanes sum = {0};
        for (size_t v = 0; v <= i / LANES; v++)
            sum += weights[v] & (keys[v] < e.key) & (points[v] < e.point);
        counts[e.point] = e.count + sum[0] + sum[1] + sum[2] + sum[3];
        weights[i / LANES][i % LANES] = e.weight;
    }
}

/* Gives the points from `middle` on what the others dominate. */
static void count_across(span s, int32_t middle)
{
    const tally t = tally_in(s.memory, s.size);
    for (entry *e = s.entries; e < s.entries + s.size; e++) {
        const int32_t low = -(e->point < middle);
        e->count += enter(&t, (uint32_t)e->key, e->weight & low) & ~low;
    }
}

/* Moves the entries to `spare`, the lower half first, with the keys that they have in their half.
 */
static void separate(span s, size_t half)
{
    const int32_t middle = (int32_t)(s.first + half);
    int32_t *lows = s.memory; /* how many of the lower half have a key up to this */
    for (const entry *e = s.entries; e < s.entries + s.size; e++)
        lows[e->key] = e->point < middle;
    for (int32_t key = 0, sum = 0; key < (int32_t)s.size; key++)
        lows[key] = sum += lows[key];
    for (size_t i = 0, moved_low = 0; i < s.size; i++) {
        entry e = s.entries[i];
        const size_t low = e.point < middle, places[] = {half + i - moved_low, moved_low};
        const int32_t keys[] = {e.key - lows[e.key], lows[e.key] - 1};
        e.key = keys[low];
        s.spare[places[low]] = e;
        moved_low += low;
    }
}

static void count_span(span s, int32_t *counts)
{
    if (s.size <= FEW_POINTS) {
        count_pairs(s, counts);
        return;
    }
    const size_t half = s.size / 2;
    count_across(s, (int32_t)(s.first + half));
    separate(s, half);
#pragma omp task if (half > POINTS_PER_TASK)
    count_span((span){s.first, half, s.spare, s.entries, s.memory}, counts);
    count_span((span){s.first + half, s.size - half, s.spare + half, s.entries + half,
                      s.memory + 2 * half},
               counts);
}

static bool count_on_two_axes(const px_cloud *cloud, int32_t *counts, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const span all = {.size = cloud->size,
                      .entries = PX_NEW(&scratch, entry, cloud->size),
                      .spare = PX_NEW(&scratch, entry, cloud->size),
                      .memory = PX_NEW(&scratch, int32_t, tally_room(cloud->size))};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t point = 0; point < cloud->size; point++)
        all.entries[px_cloud_axis(cloud, 0)[point]] =
            (entry){(int32_t)point, cloud->weights[point], 0, px_cloud_axis(cloud, 1)[point]};
#pragma omp parallel if (px_part_count(all.size, POINTS_PER_TASK) > 1)
#pragma omp single
    count_span(all, counts);
    return true;
}

bool px_tally_counts(const px_cloud *cloud, int32_t *counts, px_error *error)
{
    return cloud->axes == 1 ? count_on_one_axis(cloud, counts, error)
                            : count_on_two_axes(cloud, counts, error);
}
