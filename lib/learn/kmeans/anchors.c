#include "learn/kmeans/anchors.h"

#include "compute/algebra/pooling.h"

px_anchors px_anchors_new(size_t count, const px_kmeans_space *space, px_arena *arena)
{
    const size_t size = count * space->columns;
    return (px_anchors){.count = count,
                        .values = PX_NEW(arena, double, size),
                        .supports = space->ruler.raw.starts ? PX_NEW(arena, uint32_t, size) : NULL,
                        .sizes = PX_NEW(arena, size_t, count)};
}

static void list_supports(px_anchors *anchors, size_t columns)
{
    for (size_t c = 0; c < anchors->count; c++) {
        size_t size = 0;
        for (uint32_t j = 0; j < columns; j++)
            if (anchors->values[c * columns + j] != 0)
                anchors->supports[c * columns + size++] = j;
        anchors->sizes[c] = size;
    }
}

bool px_choose_anchors(px_anchors *anchors, const px_kmeans_space *space, const double *weights,
                       const uint32_t *labels, px_error *error)
{
    const size_t count = anchors->count;
    PX_AUTO(px_arena) scratch = {0};
    double *heaviest = PX_NEW(&scratch, double, count);
    size_t *rows = PX_NEW(&scratch, size_t, count), *holders = PX_NEW(&scratch, size_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < space->rows; row++) {
        const double weight = weights ? weights[row] : 1;
        if (weight > heaviest[labels[row]]) {
            heaviest[labels[row]] = weight;
            rows[labels[row]] = row;
        }
    }
    if (!px_pool_winners(space->cluster, heaviest, count, holders, error))
        return false;
    for (size_t c = 0; c < count; c++)
        if (holders[c] != px_own_rank(space->cluster))
            rows[c] = PX_NONE;
    if (!px_fetch_rows(space, rows, count, anchors->values, error))
        return false;
    if (anchors->supports)
        list_supports(anchors, space->columns);
    return true;
}
