#include "mcou/evolution/crowding.h"

#include "base/memory.h"
#include "base/sort.h"

#include <string.h>

static void add_gaps(const px_matrix *scaled, size_t column, const uint32_t *order, size_t count,
                     double *distances)
{
    if (px_row(scaled, order[0])[column] == px_row(scaled, order[count - 1])[column])
        return;
    distances[order[0]] = distances[order[count - 1]] = INFINITY;
    for (size_t i = 1; i + 1 < count; i++)
        distances[order[i]] +=
            px_row(scaled, order[i + 1])[column] - px_row(scaled, order[i - 1])[column];
}

bool px_crowding(const px_matrix *scores, const uint32_t *rows, size_t count, double *distances,
                 px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) scaled = {0};
    uint32_t *distinct = PX_NEW(&scratch, uint32_t, count);
    uint32_t *order = PX_NEW(&scratch, uint32_t, count);
    if (!px_arena_check(&scratch, error) || !px_scale_scores(scores, rows, count, &scaled, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
        distances[i] = 0;
    }

    /* Ties keep this order below, so the order of the input does not matter. */
    if (!px_sort_rows(&scaled, 0, scaled.columns, order, count, error))
        return false;
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !px_same_values(px_row(&scaled, order[i]), px_row(&scaled, order[i - 1]),
                                      scaled.columns))
            distinct[size++] = order[i];
    if (size == 1)
        distances[distinct[0]] = INFINITY;

    for (size_t column = 0; column < scaled.columns && size > 1; column++) {
        memcpy(order, distinct, size * sizeof *order);
        if (column > 0 && !px_sort_rows(&scaled, column, 1, order, size, error))
            return false;
        add_gaps(&scaled, column, order, size, distances);
    }
    return true;
}
