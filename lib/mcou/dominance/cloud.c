#include "mcou/dominance/cloud.h"

#include "base/sort.h"

/* `firsts` has a row of each point. With one criterion, the only axis repeats it. */
static bool place_points(px_cloud *cloud, const px_matrix *scores, const uint32_t *firsts,
                         px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    double *values = PX_NEW(&scratch, double, cloud->size);
    uint32_t *order = PX_NEW(&scratch, uint32_t, cloud->size);
    cloud->places = PX_NEW(&cloud->arena, int32_t, cloud->axes * cloud->size);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&cloud->arena, error))
        return false;

    for (size_t axis = 0; axis < cloud->axes; axis++) {
        const size_t column = px_min(axis + 1, px_criterion_count(scores) - 1);
        for (size_t point = 0; point < cloud->size; point++)
            values[point] = px_row(scores, firsts[point])[column];
        if (!px_sort_values(values, cloud->size, order, error))
            return false;
        for (size_t place = 0; place < cloud->size; place++)
            cloud->places[axis * cloud->size + order[place]] = (int32_t)place;
    }
    return true;
}

bool px_cloud_make(px_cloud *cloud, const px_matrix *scores, const uint32_t *rows, size_t count,
                   px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *firsts = PX_NEW(&scratch, uint32_t, count);
    cloud->axes = px_max(criteria, 2) - 1;
    cloud->rows = PX_NEW(&cloud->arena, uint32_t, count);
    cloud->weights = PX_NEW(&cloud->arena, int32_t, count);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&cloud->arena, error))
        return false;
    memcpy(cloud->rows, rows, count * sizeof *rows);
    if (!px_sort_rows(scores, 0, criteria, cloud->rows, count, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        const uint32_t row = cloud->rows[i];
        if (i == 0 ||
            !px_same_values(px_row(scores, row), px_row(scores, cloud->rows[i - 1]), criteria))
            firsts[cloud->size++] = row;
        cloud->weights[cloud->size - 1]++;
    }
    return place_points(cloud, scores, firsts, error);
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
