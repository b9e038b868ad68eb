#include "learn/umap/umap.h"

#include "learn/data/raw_rows.h"
#include "learn/umap/sample.h"

enum { FEW_ROWS = 10000, EPOCHS_FOR_FEW = 500, EPOCHS_FOR_MANY = 200 };
enum { SAMPLING, SKETCHING, REFINING }; /* the random streams */

bool px_umap_reserve_map(px_umap *umap, px_error *error)
{
    const size_t points = umap->rows.rows, axes = umap->settings.components;
    umap->map = (px_map){points, axes, PX_NEW(&umap->arena, float, (points + PX_FLOCK) * axes)};
    return px_arena_check(&umap->arena, error);
}

px_nearest *px_umap_index(const px_umap *umap, const px_scaling *scaling, size_t queries,
                          px_compute *compute, px_error *error)
{
    const px_raw_rows rows = px_raw_rows_of(&umap->rows, scaling->offsets, scaling->divisors);
    return px_nearest_new(&rows, (px_distance)umap->settings.metric, queries, compute, error);
}

/* Also notes the twin of each row: the first that is at no distance from it, which may be itself.
 */
static bool build_graph(px_fuzzy_graph *graph, uint32_t *twins, const px_umap *umap,
                        const px_scaling *scaling, px_compute *compute, px_error *error)
{
    const size_t points = umap->rows.rows, count = umap->settings.neighbors - 1;
    PX_AUTO(px_arena) scratch = {0};
    const px_neighbors found = {count, PX_NEW(&scratch, uint32_t, points * count),
                                PX_NEW(&scratch, double, points *count)};
    if (!px_arena_check(&scratch, error))
        return false;
    PX_AUTO_POINTER(px_nearest) index = px_umap_index(umap, scaling, points, compute, error);
    if (!index || !px_nearest_others(index, &found, error))
        return false;
    for (size_t i = 0; i < points; i++) {
        if (!isfinite(found.distances[(i + 1) * count - 1]))
            return px_fail(error, "the distances between rows overflow; give --scale range");
        twins[i] =
            (uint32_t)(found.distances[i * count] == 0 ? px_min(i, found.rows[i * count]) : i);
    }
    return px_fuzzy_graph_build(graph, &found, points, error);
}

static void settle_for_sample(px_umap_settings *settings, size_t points, const px_monitor *monitor)
{
    if (settings->epochs == 0)
        settings->epochs = points <= FEW_ROWS ? EPOCHS_FOR_FEW : EPOCHS_FOR_MANY;
    if (settings->neighbors > points) {
        px_tell(monitor, PX_NOTE,
                "warning: there are only %zu distinct rows, so --neighbors is %zu", points, points);
        settings->neighbors = points;
    }
}

bool px_umap_fit(px_umap *umap, const px_data *data, const px_scaling *scaling,
                 px_umap_settings settings, uint64_t seed, px_compute *compute, px_error *error)
{
    if (!px_draw_umap_sample(&umap->rows, data, settings.sample, px_random_stream(seed, SAMPLING),
                             error))
        return false;
    const size_t points = umap->rows.rows;
    if (points < 2)
        return px_fail(error, "a map needs at least 2 distinct rows, and %s only 1",
                       settings.sample < data->rows ? "the sample has" : "there is");
    settle_for_sample(&settings, points, compute->monitor);
    umap->settings = settings;
    umap->curve = px_fit_likeness(settings.min_dist);

    PX_AUTO(px_fuzzy_graph) graph = {0};
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *twins = PX_NEW(&scratch, uint32_t, points);
    if (!px_arena_check(&scratch, error) ||
        !build_graph(&graph, twins, umap, scaling, compute, error) ||
        !px_umap_reserve_map(umap, error) ||
        !px_sketch_map(&umap->map, &graph, px_mix(seed, SKETCHING), error) ||
        !px_refine_map(&umap->map, &graph, umap->curve, settings.epochs, px_mix(seed, REFINING),
                       compute, error))
        return false;
    /* px_umap_place() cannot tell twins apart, so they share a place. */
    for (size_t axis = 0; axis < umap->map.axes; axis++) {
        float *values = px_map_axis(&umap->map, axis);
        for (size_t i = 0; i < points; i++)
            values[i] = values[twins[i]];
    }
    px_map_wrap(&umap->map);
    return true;
}

void px_umap_free(px_umap *umap)
{
    px_data_free(&umap->rows);
    px_arena_free(&umap->arena);
}
