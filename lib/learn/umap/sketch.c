/*
 * Subspace iteration with a lazy random walk, whose leading eigenvectors are the paper's spectral
 * layout. It stops short of convergence, which would shrink each separate part to one point.
 */
#include "learn/umap/layout.h"

#include "base/threads.h"

enum { ROUNDS = 30, STEPS_PER_ROUND = 8, TIES_PER_THREAD = 1 << 14 };
static const double LAZINESS = 0.25, RADIUS = 10, JITTER = 1e-2;

static void walk(const px_fuzzy_graph *graph, const double *from, double *to)
{
#pragma omp parallel for if (px_part_count(graph->starts[graph->points], TIES_PER_THREAD) > 1)
    for (size_t i = 0; i < graph->points; i++) {
        double sum = 0;
        for (size_t tie = graph->starts[i]; tie < graph->starts[i + 1]; tie++)
            sum += graph->strengths[tie] * from[graph->partners[tie]];
        to[i] = LAZINESS * from[i] + (1 - LAZINESS) * sum / graph->degrees[i];
    }
}

/* The inner product under which the walk is symmetric. */
static double product(const px_fuzzy_graph *graph, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < graph->points; i++)
        sum += graph->degrees[i] * a[i] * b[i];
    return sum;
}

/* Against the vectors that precede it. With fewer points than vectors, it may come out as 0. */
static void orthonormalise(const px_fuzzy_graph *graph, const double *basis, double *vector)
{
    static const double NOTHING = 1e-12;
    for (; basis < vector; basis += graph->points) {
        const double overlap = product(graph, basis, vector);
        for (size_t i = 0; i < graph->points; i++)
            vector[i] -= overlap * basis[i];
    }
    const double length = sqrt(product(graph, vector, vector));
    for (size_t i = 0; i < graph->points; i++)
        vector[i] = length > NOTHING ? vector[i] / length : 0;
}

static void spread_out(const double *vector, size_t points, px_random *random, float *axis)
{
    double reach = 0;
    for (size_t i = 0; i < points; i++)
        reach = fmax(reach, fabs(vector[i]));
    for (size_t i = 0; i < points; i++)
        axis[i] = (float)((reach > 0 ? RADIUS * vector[i] / reach : 0) +
                          JITTER * (px_random_unit(random) - 0.5));
}

bool px_sketch_map(const px_map *map, const px_fuzzy_graph *graph, uint64_t seed, px_error *error)
{
    const size_t points = graph->points;
    PX_AUTO(px_arena) scratch = {0};
    double *basis = px_arena_take(&scratch, map->axes + 1, points * sizeof *basis);
    double *spare = PX_NEW(&scratch, double, points);
    px_random random = {seed};
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < points; i++)
        basis[i] = 1;
    orthonormalise(graph, basis, basis);
    for (size_t axis = 0; axis < map->axes; axis++) {
        double *vector = basis + (axis + 1) * points;
        for (size_t i = 0; i < points; i++)
            vector[i] = px_random_unit(&random) - 0.5;
        for (size_t round = 0; round < ROUNDS; round++) {
            for (size_t step = 0; step < STEPS_PER_ROUND; step += 2) {
                walk(graph, vector, spare);
                walk(graph, spare, vector);
            }
            orthonormalise(graph, basis, vector);
        }
        spread_out(vector, points, &random, px_map_axis(map, axis));
    }
    px_map_wrap(map);
    return true;
}
