#include "mcou/judge/cases.h"

#include <math.h>

static const char **add_names(const char **names, const px_factors *factors)
{
    for (size_t j = 0; j < factors->count; j++)
        *names++ = factors->items[j].name;
    return names;
}

bool px_cases_start(px_cases *cases, const px_agenda *agenda, const px_conditions *conditions,
                    px_compute *compute, px_error *error)
{
    const px_problem *problem = agenda->problem;
    const px_goals *scalars = &problem->scalars;
    const px_point_layout layout = {problem->variables.count, problem->uncertain.count,
                                    problem->outputs.count};
    const size_t input_count = layout.variables + layout.uncertain + scalars->count;
    const char **names = PX_NEW(&cases->arena, const char *, input_count + layout.outputs);
    px_target *targets = PX_NEW(&cases->arena, px_target, scalars->count);
    if (!px_arena_check(&cases->arena, error))
        return false;
    const char **next = add_names(add_names(names, &problem->variables), &problem->uncertain);
    for (size_t i = 0; i < scalars->count; i++) {
        *next++ = scalars->items[i].name;
        targets[i].node = scalars->items[i].node;
    }
    add_names(next, &problem->outputs);

    cases->scenarios = &conditions->scenarios;
    cases->simulation = (px_simulation){.options = conditions->simulator,
                                        .inputs = names,
                                        .outputs = next,
                                        .input_count = input_count,
                                        .output_count = layout.outputs,
                                        .monitor = compute->monitor,
                                        .cluster = compute->cluster};
    const px_graph *graph = &problem->graph;
    if (scalars->count > 0) {
        cases->before = px_pointwise_new(graph, targets, scalars->count, layout, compute, error);
        if (!cases->before)
            return false;
    }
    cases->after = px_pointwise_new(graph, agenda->targets, agenda->count, layout, compute, error);
    if (cases->after)
        cases->simulator = px_simulator_new(&cases->simulation, error);
    return cases->simulator;
}

/* The outputs are left at 0. */
static bool pair_up(px_cases *c, const px_matrix *candidates, px_error *error)
{
    const px_matrix *scenarios = c->scenarios;
    const size_t width = candidates->columns + scenarios->columns + c->simulation.output_count;
    if (!px_matrix_resize(&c->points, candidates->rows * scenarios->rows, width, error))
        return false;
    for (size_t row = 0; row < c->points.rows; row++) {
        double *to = px_copy_row(px_row(&c->points, row), candidates, row / scenarios->rows);
        to = px_copy_row(to, scenarios, row % scenarios->rows);
        memset(to, 0, c->simulation.output_count * sizeof *to);
    }
    return true;
}

static bool has_failed(const px_matrix *outputs, size_t row)
{
    for (size_t j = 0; j < outputs->columns; j++)
        if (!isnan(px_row(outputs, row)[j]))
            return false;
    return true;
}

bool px_cases_run(px_cases *cases, const px_matrix *candidates, px_matrix *outcomes,
                  px_error *error)
{
    const px_matrix *points = &cases->points;
    const size_t factors = candidates->columns + cases->scenarios->columns;
    PX_AUTO(px_matrix) scalars = {0};
    if (!pair_up(cases, candidates, error) ||
        (cases->before && !px_pointwise_run(cases->before, points, &scalars, error)) ||
        !px_matrix_resize(&cases->inputs, points->rows, cases->simulation.input_count, error))
        return false;
    for (size_t row = 0; row < points->rows; row++) {
        double *rest =
            mempcpy(px_row(&cases->inputs, row), px_row(points, row), factors * sizeof *rest);
        if (cases->before)
            px_copy_row(rest, &scalars, row);
    }
    if (!px_simulate(cases->simulator, &cases->inputs, &cases->outputs, error))
        return false;
    for (size_t row = 0; row < points->rows; row++) {
        px_copy_row(px_row(points, row) + factors, &cases->outputs, row);
        cases->failures_in_a_row =
            has_failed(&cases->outputs, row) ? cases->failures_in_a_row + 1 : 0;
    }
    return px_pointwise_run(cases->after, points, outcomes, error);
}

void px_cases_free(px_cases *cases)
{
    px_simulator_free(cases->simulator);
    px_pointwise_free(cases->before);
    px_pointwise_free(cases->after);
    px_matrix_free(&cases->points);
    px_matrix_free(&cases->inputs);
    px_matrix_free(&cases->outputs);
    px_arena_free(&cases->arena);
}
