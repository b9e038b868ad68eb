#include "mcou/box/terrain.h"

#include "base/threads.h"
#include "formula/extract.h"

enum { NUMBERS_PER_THREAD = 1 << 12 };

typedef struct {
    px_terrain *terrain;
    const px_factors *uncertain;
    px_error *error;
    bool failed;
} maker;

static px_ref renumber(void *context, px_graph *graph, px_operation kind, size_t column)
{
    maker *m = context;
    px_terrain *t = m->terrain;
    if (kind == PX_UNCERTAIN) {
        const px_factor *factor = &m->uncertain->items[column];
        if (factor->levels == 1)
            return px_graph_constant(graph, factor->low);
        m->failed |= !px_factors_add(&t->axes, factor, m->error);
        t->continuous_axes += factor->levels == 0;
    }
    px_columns *used = kind == PX_VARIABLE ? &t->variables : &t->uncertain;
    const px_ref input = px_graph_input(graph, kind, used->count);
    m->failed |= !px_columns_add(used, column, m->error);
    return input;
}

bool px_terrain_make(px_terrain *terrain, const px_problem *problem, px_target target,
                     px_compute *compute, px_error *error)
{
    maker m = {terrain, &problem->uncertain, error, false};
    terrain->target = target;
    if (!px_extract(&terrain->graph, &problem->graph, &terrain->target, 1, renumber, &m, error) ||
        m.failed)
        return false;
    if (terrain->axes.count > PX_MOST_AXES)
        return px_fail(error,
                       "%s: a formula depends on more than %d uncertain factors, too many to "
                       "search; give scenarios with -z",
                       problem->file, PX_MOST_AXES);
    const px_point_layout layout = {terrain->variables.count, terrain->axes.count, 0};
    terrain->pointwise =
        px_pointwise_new(&terrain->graph, &terrain->target, 1, layout, compute, error);
    return terrain->pointwise;
}

bool px_terrain_visit(px_terrain *terrain, const px_matrix *candidates, px_error *error)
{
    const px_columns *used = &terrain->variables;
    if (!px_matrix_resize(&terrain->candidates, candidates->rows, used->count, error))
        return false;
    for (size_t row = 0; row < candidates->rows; row++)
        for (size_t j = 0; j < used->count; j++)
            px_row(&terrain->candidates, row)[j] = px_row(candidates, row)[used->items[j]];
    return true;
}

bool px_terrain_plan(px_terrain *terrain, const px_party *party, size_t trials_each,
                     px_error *error)
{
    const size_t count = party->count * trials_each, axes = terrain->axes.count;
    return px_matrix_resize(&terrain->trials, count, axes, error) &&
           px_matrix_resize(&terrain->points, count, terrain->variables.count + axes, error);
}

bool px_terrain_is_busy(const px_terrain *terrain)
{
    return px_part_count(terrain->points.rows * terrain->points.columns, NUMBERS_PER_THREAD) > 1;
}

bool px_terrain_survey(px_terrain *terrain, const px_party *party, px_error *error)
{
    const size_t each = terrain->trials.rows / party->count;
#pragma omp parallel for if (px_terrain_is_busy(terrain))
    for (size_t i = 0; i < party->count; i++) {
        const double *candidate = px_row(&terrain->candidates, party->members[i]->candidate);
        const double *trial = px_row(&terrain->trials, i * each);
        double *to = px_row(&terrain->points, i * each);
        for (size_t k = 0; k < each; k++) {
            for (size_t j = 0; j < terrain->variables.count; j++)
                *to++ = candidate[j];
            for (size_t j = 0; j < terrain->axes.count; j++)
                *to++ = px_factor_value(&terrain->axes.items[j], *trial++);
        }
    }
    if (!px_pointwise_run(terrain->pointwise, &terrain->points, &terrain->heights, error))
        return false;
    for (size_t i = 0; i < terrain->heights.rows; i++)
        terrain->heights.values[i] = px_terrain_height(terrain, terrain->heights.values[i]);
    terrain->evaluations += terrain->heights.rows;
    return true;
}

bool px_terrain_move(const px_terrain *terrain, px_climber *climber, size_t first, size_t count)
{
    const double *heights = terrain->heights.values;
    size_t best = first;
    for (size_t i = first + 1; i < first + count; i++)
        best = heights[i] > heights[best] ? i : best;
    if (!(heights[best] - climber->height > px_rounding_noise(climber->height)))
        return false;
    px_copy_row(climber->point, &terrain->trials, best);
    climber->height = heights[best];
    return true;
}

void px_terrain_locate(const px_terrain *terrain, const double *scenario, double *point)
{
    for (size_t j = 0; j < terrain->axes.count; j++)
        point[j] = px_factor_share(&terrain->axes.items[j], scenario[terrain->uncertain.items[j]]);
}

void px_terrain_report(const px_terrain *terrain, const double *point, double *scenario)
{
    for (size_t j = 0; j < terrain->axes.count; j++)
        scenario[terrain->uncertain.items[j]] = px_factor_value(&terrain->axes.items[j], point[j]);
}

void px_terrain_free(px_terrain *terrain)
{
    px_pointwise_free(terrain->pointwise);
    px_graph_free(&terrain->graph);
    px_columns_free(&terrain->variables);
    px_columns_free(&terrain->uncertain);
    px_factors_free(&terrain->axes);
    px_matrix_free(&terrain->candidates);
    px_matrix_free(&terrain->trials);
    px_matrix_free(&terrain->heights);
    px_matrix_free(&terrain->points);
}
