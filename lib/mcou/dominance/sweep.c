/*
 * Dominance for two and three criteria. Points are visited in order, so only those already seen
 * can dominate. Whatever a front dominates, all fronts before it do too, so a point's rank is
 * found by bisection over the fronts.
 */
#include "mcou/dominance/cloud.h"

#include <stdlib.h>

/* Long staircases make insertion quadratic. After this much shifting, dividing is faster. */
enum { STEPS_SHIFTED_PER_POINT = 4000 };

bool px_sweep_counts(const px_cloud *cloud, int32_t *counts, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    int32_t *sums = PX_NEW(&scratch, int32_t, cloud->size + 1); /* a Fenwick tree over places */
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t point = 0; point < cloud->size; point++) {
        const size_t place = (size_t)cloud->places[point];
        for (size_t i = place; i > 0; i &= i - 1)
            counts[point] += sums[i];
        for (size_t i = place + 1; i <= cloud->size; i += i & -i)
            sums[i] += cloud->weights[point];
    }
    return true;
}

/* How many of the ascending values are below the key. It has no branch to mispredict. */
static size_t count_below(const int32_t *values, size_t count, int32_t key)
{
    const int32_t *base = values;
    if (count == 0)
        return 0;
    for (; count > 1; count -= count / 2)
        base += (base[count / 2 - 1] < key) * (count / 2);
    return (size_t)(base - values) + (*base < key);
}

static bool rank_on_one_axis(const px_cloud *cloud, size_t limit, int32_t *ranks, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    int32_t *lowest = PX_NEW(&scratch, int32_t, limit + 1); /* place in each front */
    if (!px_arena_check(&scratch, error))
        return false;
    size_t fronts = 0;
    for (size_t point = 0; point < cloud->size; point++) {
        const size_t front = count_below(lowest, fronts, cloud->places[point]);
        lowest[front] = cloud->places[point];
        fronts += front == fronts && front < limit;
        ranks[point] = (int32_t)front + 1;
    }
    return true;
}

/* The points of a front that no other beats on both axes: x ascends, and so y descends. */
typedef struct {
    int32_t *x, *y;
    size_t count, x_capacity, y_capacity;
} staircase;

typedef struct {
    staircase *fronts;
    size_t count, capacity;
    size_t shifted;
} staircases;

static void staircases_free(staircases *all)
{
    for (size_t i = 0; i < all->count; i++) {
        free(all->fronts[i].x);
        free(all->fronts[i].y);
    }
    free(all->fronts);
}

static bool covers(const staircase *stairs, int32_t x, int32_t y)
{
    const size_t left = count_below(stairs->x, stairs->count, x);
    return left > 0 && stairs->y[left - 1] < y;
}

static bool add_step(staircases *all, size_t front, int32_t x, int32_t y)
{
    if (front == all->count) {
        if (!PX_RESERVE(all->fronts, all->capacity, front + 1))
            return false;
        all->fronts[all->count++] = (staircase){0};
    }
    staircase *s = &all->fronts[front];
    if (!PX_RESERVE(s->x, s->x_capacity, s->count + 1) ||
        !PX_RESERVE(s->y, s->y_capacity, s->count + 1))
        return false;

    const size_t place = count_below(s->x, s->count, x);
    size_t end = place;
    while (end < s->count && s->y[end] > y)
        end++;
    const size_t rest = s->count - end;
    if (end != place + 1) {
        memmove(s->x + place + 1, s->x + end, rest * sizeof *s->x);
        memmove(s->y + place + 1, s->y + end, rest * sizeof *s->y);
        all->shifted += rest;
    }
    s->x[place] = x;
    s->y[place] = y;
    s->count = place + 1 + rest;
    return true;
}

static bool rank_on_two_axes(const px_cloud *cloud, size_t limit, int32_t *ranks, px_error *error)
{
    PX_AUTO(staircases) all = {0};
    const int32_t *xs = px_cloud_axis(cloud, 0), *ys = px_cloud_axis(cloud, 1);
    for (size_t point = 0; point < cloud->size; point++) {
        size_t front = 0;
        for (size_t end = all.count; front < end;) {
            const size_t middle = (front + end) / 2;
            if (covers(&all.fronts[middle], xs[point], ys[point]))
                front = middle + 1;
            else
                end = middle;
        }
        ranks[point] = (int32_t)front + 1;
        if (front < limit && !add_step(&all, front, xs[point], ys[point]))
            return px_fail_memory(error);
        if (all.shifted > STEPS_SHIFTED_PER_POINT * cloud->size)
            return px_divide_ranks(cloud, (int32_t)limit, ranks, error);
    }
    return true;
}

bool px_sweep_ranks(const px_cloud *cloud, int32_t limit, int32_t *ranks, px_error *error)
{
    const size_t fronts = px_min((size_t)limit, cloud->size);
    return cloud->axes == 1 ? rank_on_one_axis(cloud, fronts, ranks, error)
                            : rank_on_two_axes(cloud, fronts, ranks, error);
}
