/* A new row starts amid its neighbours and descends as they did, while the map stands still. */
#include "learn/umap/umap.h"

#include "base/threads.h"
#include "learn/data/raw_rows.h"

enum { MOVES = 2 * PX_PARTNER_TURNS, TIES_AT_ONCE = 1 << 20 };
static const float STRIDE = 0.25F;

typedef struct {
    _Alignas(64) px_flock flock;
    float places[PX_MOST_AXES * PX_FLOCK];
} newcomers;

static void enlist(newcomers *n, size_t lane, const px_map *map, const uint32_t *partners,
                   double *distances, size_t count)
{
    const double *strengths = distances;
    px_weigh_neighbors(distances, count);
    px_flock_deal(&n->flock, lane, partners, strengths, count, 0.5);
    n->flock.strides[lane] = STRIDE;
    for (size_t axis = 0; axis < map->axes; axis++) {
        double sum = 0, total = 0;
        for (size_t i = 0; i < count; i++) {
            sum += strengths[i] * px_map_axis(map, axis)[partners[i]];
            total += strengths[i];
        }
        n->places[axis * PX_FLOCK + lane] = (float)(sum / total);
    }
}

/* Rows of the sample, and rows whose distances overflow, take no part in the flight. */
static void place_flock(const px_umap *umap, px_simd simd, const px_neighbors *found, size_t first,
                        const px_matrix *places)
{
    const px_map *map = &umap->map;
    const size_t lanes = px_min(PX_FLOCK, places->rows - first), count = found->count;
    newcomers n = {0};
    bool moves = false;
    for (size_t lane = 0; lane < lanes; lane++) {
        const uint32_t *partners = found->rows + (first + lane) * count;
        double *distances = found->distances + (first + lane) * count;
        const bool is_lost = !isfinite(distances[count - 1]), is_known = distances[0] == 0;
        if (!is_lost && !is_known) {
            enlist(&n, lane, map, partners, distances, count);
            moves = true;
        }
        for (size_t axis = 0; axis < map->axes; axis++)
            px_row(places, first + lane)[axis] = is_known ? px_map_axis(map, axis)[*partners] : NAN;
    }
    if (!moves)
        return;
    const px_flight flight = {.map = map,
                              .curve = umap->curve,
                              .end_move = MOVES,
                              .all_moves = MOVES,
                              .first_point = PX_NONE};
    px_flier_for(simd)(&n.flock, flight, n.places);
    for (size_t lane = 0; lane < lanes; lane++)
        for (size_t axis = 0; n.flock.strides[lane] > 0 && axis < map->axes; axis++)
            px_row(places, first + lane)[axis] = n.places[axis * PX_FLOCK + lane];
}

bool px_umap_place(const px_umap *umap, px_nearest *index, px_simd simd, const px_data *data,
                   px_matrix *places, px_error *error)
{
    const size_t count = umap->settings.neighbors - 1;
    const size_t batch = px_min(data->rows, TIES_AT_ONCE / count);
    PX_AUTO(px_arena) scratch = {0};
    const px_neighbors found = {count, PX_NEW(&scratch, uint32_t, batch * count),
                                PX_NEW(&scratch, double, batch *count)};
    if (!px_arena_check(&scratch, error) ||
        !px_matrix_resize(places, data->rows, umap->map.axes, error))
        return false;
    for (size_t top = 0; top < data->rows; top += batch) {
        const px_raw_rows queries = px_raw_slice_of(data, top, px_min(batch, data->rows - top));
        const px_matrix view = px_matrix_view(places, top, queries.rows);
        if (!px_nearest_find(index, &queries, &found, error))
            return false;
#pragma omp parallel for schedule(dynamic) if (px_part_count(queries.rows, PX_FLOCK) > 1)
        for (size_t first = 0; first < queries.rows; first += PX_FLOCK)
            place_flock(umap, simd, &found, first, &view);
    }
    return true;
}
