#include "learn/umap/graph.h"

#include "base/threads.h"

enum { TIES_PER_THREAD = 1 << 12, MOST_STEPS = 64 };

/* The sum is convex and falls with the rate, so Newton's method rises to it from 0. */
static double find_rate(const double *gaps, size_t count)
{
    static const double TOLERANCE = 1e-6, STEEPEST = 1e4;
    const double target = log2((double)count + 1);
    double rate = 0;
    for (size_t step = 0; step < MOST_STEPS && rate < STEEPEST; step++) {
        double excess = -target, slope = 0;
        for (size_t i = 0; i < count; i++) {
            const double strength = exp(-rate * gaps[i]);
            excess += strength;
            slope += gaps[i] * strength;
        }
        if (excess < TOLERANCE || slope == 0)
            break;
        rate += excess / slope;
    }
    return fmin(rate, STEEPEST);
}

void px_weigh_neighbors(double *distances, size_t count)
{
    size_t first = 0;
    while (first + 1 < count && distances[first] == 0)
        first++;
    const double nearest = distances[first], span = distances[count - 1] - nearest;
    for (size_t i = 0; i < count; i++)
        distances[i] = distances[i] > nearest ? (distances[i] - nearest) / span : 0;
    const double rate = find_rate(distances, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = exp(-rate * distances[i]);
}

/* The place of the tie that leads back, or PX_NONE. */
static size_t find_return(const px_neighbors *neighbors, size_t tie)
{
    const size_t count = neighbors->count, first = neighbors->rows[tie] * count;
    const size_t point = tie / count;
    for (size_t back = first; back < first + count; back++)
        if (neighbors->rows[back] == point)
            return back;
    return PX_NONE;
}

/* Each point's ties are filled in from their end, which leaves `starts` at their start. */
static void add_tie(px_fuzzy_graph *graph, size_t point, size_t partner, double strength)
{
    const size_t place = --graph->starts[point];
    graph->partners[place] = (uint32_t)partner;
    graph->strengths[place] = strength;
    graph->degrees[point] += strength;
}

bool px_fuzzy_graph_build(px_fuzzy_graph *graph, const px_neighbors *neighbors, size_t points,
                          px_error *error)
{
    const size_t count = neighbors->count, ties = points * count;
    double *strengths = neighbors->distances;
    graph->points = points;
    graph->starts = PX_NEW(&graph->arena, size_t, points + 1);
    graph->partners = PX_NEW(&graph->arena, uint32_t, 2 * ties);
    graph->strengths = PX_NEW(&graph->arena, double, 2 * ties);
    graph->degrees = PX_NEW(&graph->arena, double, points);
    if (!px_arena_check(&graph->arena, error))
        return false;
#pragma omp parallel for if (px_part_count(ties, TIES_PER_THREAD) > 1)
    for (size_t i = 0; i < points; i++)
        px_weigh_neighbors(strengths + i * count, count);

    for (size_t tie = 0; tie < ties; tie++) {
        graph->starts[tie / count]++;
        graph->starts[neighbors->rows[tie]] += find_return(neighbors, tie) == PX_NONE;
    }
    for (size_t i = 0; i < points; i++)
        graph->starts[i + 1] += graph->starts[i];
    for (size_t tie = 0; tie < ties; tie++) {
        const size_t back = find_return(neighbors, tie);
        const double own = strengths[tie], other = back == PX_NONE ? 0 : strengths[back];
        add_tie(graph, tie / count, neighbors->rows[tie], own + other - own * other);
        if (back == PX_NONE)
            add_tie(graph, neighbors->rows[tie], tie / count, own);
    }
    return true;
}

void px_fuzzy_graph_free(px_fuzzy_graph *graph)
{
    px_arena_free(&graph->arena);
}
