#include "mcou/dominance/cloud.h"

#include "base/sort.h"
#include "base/threads.h"

enum { POINTS_PER_THREAD = 8192 };

/* With one criterion, the only axis repeats it. */
static bool place_on_axis(px_cloud *cloud, size_t axis)
{
    px_error no_memory;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *order = PX_NEW(&scratch, uint32_t, cloud->size);
    if (!order)
        return false;
    for (uint32_t point = 0; point < cloud->size; point++)
        order[point] = point;
    const size_t column = px_min(axis + 1, cloud->points.columns - 1);
    if (!px_sort_rows(&cloud->points, column, 1, order, cloud->size, &no_memory))
        return false;
    for (size_t place = 0; place < cloud->size; place++)
        cloud->places[axis * cloud->size + order[place]] = (int32_t)place;
    return true;
}

bool px_cloud_place(px_cloud *cloud, px_error *error)
{
    cloud->places = PX_NEW(&cloud->arena, int32_t, cloud->axes * cloud->size);
    if (!px_arena_check(&cloud->arena, error))
        return false;
    bool placed = true;
    const bool large = px_part_count(cloud->size, POINTS_PER_THREAD) > 1;
#pragma omp parallel for reduction(& : placed) if (large)
    for (size_t axis = 0; axis < cloud->axes; axis++)
        placed &= place_on_axis(cloud, axis);
    return placed || px_fail_memory(error);
}

/* Of the sorted rows. They are fetched in a loop of their own, so that the cache misses overlap. */
static void merge_equal_rows(px_cloud *cloud, const px_matrix *scores, size_t count)
{
    const px_matrix *points = &cloud->points;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < points->columns; j++)
            px_row(points, i)[j] = px_row(scores, cloud->rows[i])[j];
    for (size_t i = 0; i < count; i++) {
        const double *row = px_row(points, i);
        cloud->size +=
            i == 0 || !px_same_values(row, px_row(points, cloud->size - 1), points->columns);
        cloud->weights[cloud->size - 1]++;
        if (cloud->size - 1 < i)
            memcpy(px_row(points, cloud->size - 1), row, points->columns * sizeof *row);
    }
    cloud->points.rows = cloud->size;
}

bool px_cloud_make(px_cloud *cloud, const px_matrix *scores, const uint32_t *rows, size_t count,
                   px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    cloud->axes = px_max(criteria, 2) - 1;
    cloud->rows = PX_NEW(&cloud->arena, uint32_t, count);
    if (!px_arena_check(&cloud->arena, error))
        return false;
    memcpy(cloud->rows, rows, count * sizeof *rows);
    if (!px_sort_rows(scores, 0, criteria, cloud->rows, count, error))
        return false;

    cloud->weights = PX_NEW(&cloud->arena, int32_t, count);
    cloud->points =
        (px_matrix){PX_NEW(&cloud->arena, double, count *criteria), .columns = criteria};
    if (!px_arena_check(&cloud->arena, error))
        return false;
    merge_equal_rows(cloud, scores, count);
    return true;
}

void px_cloud_spread(const px_cloud *cloud, const int32_t *of_points, uint32_t *of_rows)
{
    const uint32_t *row = cloud->rows;
    for (size_t point = 0; point < cloud->size; point++)
        for (int32_t copy = 0; copy < cloud->weights[point]; copy++)
            of_rows[*row++] = (uint32_t)of_points[point];
}

void px_cloud_free(px_cloud *cloud)
{
    px_arena_free(&cloud->arena);
    *cloud = (px_cloud){0};
}
