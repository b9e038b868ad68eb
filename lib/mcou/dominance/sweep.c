/*
 * Ranks for up to three criteria. Points are visited in order, so only those already seen can
 * dominate. Whatever a front dominates, all fronts before it do too, so a point's rank is found by
 * bisection over the fronts.
 */
#include "mcou/dominance/cloud.h"
#include "mcou/dominance/staircase.h"

#include <stdlib.h>

static bool rank_on_one_axis(const px_cloud *cloud, size_t limit, int32_t *ranks, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    double *lowest = PX_NEW(&scratch, double, limit + 2); /* value in each rank, from 1 */
    if (!px_arena_check(&scratch, error))
        return false;
    size_t fronts = 0;
    for (size_t point = 0; point < cloud->size; point++) {
        const double value = px_row(&cloud->points, point)[cloud->points.columns - 1];
        const size_t rank = px_last_at_most(lowest, fronts + 1, value) + 1;
        lowest[rank] = value;
        fronts += rank > fronts && rank <= limit;
        ranks[point] = (int32_t)rank;
    }
    return true;
}

/* One for each front, in the last two criteria. */
typedef struct {
    px_staircase *fronts;
    size_t count, capacity;
} staircases;

static void staircases_free(staircases *all)
{
    for (size_t i = 0; i < all->count; i++)
        px_staircase_free(&all->fronts[i]);
    free(all->fronts);
}

/* The first front that does not cover the point, and the point's spot in it. */
static size_t find_front(const staircases *all, double x, double y, px_spot *spot)
{
    size_t front = 0;
    *spot = (px_spot){0};
    for (size_t end = all->count; front < end;) {
        const size_t middle = (front + end) / 2;
        const px_spot tried = px_staircase_find(&all->fronts[middle], x, y);
        if (tried.covered) {
            front = middle + 1;
        } else {
            end = middle;
            *spot = tried;
        }
    }
    return front;
}

static bool add_step(staircases *all, size_t front, const px_spot *spot, const px_stair *step)
{
    if (front == all->count) {
        if (!PX_RESERVE(all->fronts, all->capacity, front + 1))
            return false;
        all->fronts[all->count++] = (px_staircase){0};
    }
    return px_staircase_add(&all->fronts[front], spot, step);
}

static bool rank_on_two_axes(const px_cloud *cloud, size_t limit, int32_t *ranks, uint32_t *anchors,
                             px_error *error)
{
    PX_AUTO(staircases) all = {0};
    for (size_t point = 0; point < cloud->size; point++) {
        const double x = px_row(&cloud->points, point)[1], y = px_row(&cloud->points, point)[2];
        px_spot spot;
        const size_t front = find_front(&all, x, y, &spot);
        ranks[point] = (int32_t)front + 1;
        if (anchors)
            anchors[point] = spot.label;
        if (front < limit && !add_step(&all, front, &spot, &(px_stair){x, y, (uint32_t)point + 1}))
            return px_fail_memory(error);
    }
    return true;
}

bool px_sweep_ranks(const px_cloud *cloud, int32_t limit, int32_t *ranks, uint32_t *anchors,
                    px_error *error)
{
    const size_t fronts = px_min((size_t)limit, cloud->size);
    return cloud->axes == 1 ? rank_on_one_axis(cloud, fronts, ranks, error)
                            : rank_on_two_axes(cloud, fronts, ranks, anchors, error);
}
