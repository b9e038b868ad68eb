/* Within an epoch each flock moves among the places of the epoch before, so threads never meet. */
#include "learn/umap/layout.h"

#include "base/threads.h"

enum { FLOCKS_PER_THREAD = 8, FLOCKS_PER_TURN = 4 };

/* Returns the moves in an epoch: as many as the mean point has ties, by strength. */
static size_t form_flocks(px_flock *flocks, const px_fuzzy_graph *graph, px_random random)
{
    double total = 0;
    for (size_t i = 0; i < graph->points; i++)
        total += graph->degrees[i];
    const double moves = ceil(total / (double)graph->points);
    for (size_t i = 0; i < graph->points; i++) {
        const size_t first = graph->starts[i];
        px_flock *flock = &flocks[i / PX_FLOCK];
        flock->strides[i % PX_FLOCK] = (float)(graph->degrees[i] / moves);
        px_flock_deal(flock, i % PX_FLOCK, graph->partners + first, graph->strengths + first,
                      graph->starts[i + 1] - first, px_random_unit(&random));
    }
    return (size_t)moves;
}

/* `places` has the flocks' one after another. */
static void exchange(const px_map *map, float *places, bool into_map)
{
    for (size_t first = 0; first < map->points; first += PX_FLOCK) {
        const size_t size = px_min(PX_FLOCK, map->points - first) * sizeof *places;
        for (size_t axis = 0; axis < map->axes; axis++, places += PX_FLOCK) {
            float *values = px_map_axis(map, axis) + first;
            memcpy(into_map ? values : places, into_map ? places : values, size);
        }
    }
    px_map_wrap(map);
}

bool px_refine_map(const px_map *map, const px_fuzzy_graph *graph, px_likeness curve, size_t epochs,
                   uint64_t seed, const px_compute *compute, px_error *error)
{
    const size_t count = px_divide_up(map->points, PX_FLOCK), size = map->axes * PX_FLOCK;
    const size_t parts = px_part_count(count, FLOCKS_PER_THREAD);
    PX_AUTO(px_arena) scratch = {0};
    px_flock *flocks = PX_NEW(&scratch, px_flock, count);
    float *places = px_arena_take(&scratch, count, size * sizeof *places);
    if (!px_arena_check(&scratch, error))
        return false;
    const size_t moves = form_flocks(flocks, graph, (px_random){seed});
    exchange(map, places, false);
    for (size_t epoch = 0; epoch < epochs; epoch++) {
#pragma omp parallel for schedule(dynamic, FLOCKS_PER_TURN) if (parts > 1)
        for (size_t i = 0; i < count; i++) {
            const px_flight flight = {.map = map,
                                      .curve = curve,
                                      .first_move = epoch * moves,
                                      .end_move = (epoch + 1) * moves,
                                      .all_moves = epochs * moves,
                                      .first_point = i * PX_FLOCK,
                                      .random = px_random_stream(seed, epoch * count + i)};
            px_flier_for(compute->simd)(&flocks[i], flight, places + i * size);
        }
        exchange(map, places, true);
        px_progress(compute->monitor, (double)(epoch + 1) / (double)epochs, "epoch %zu of %zu",
                    epoch + 1, epochs);
    }
    return true;
}
