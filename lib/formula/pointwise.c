/* To the evaluator, the points are candidates in a single empty scenario. */
#include "formula/pointwise.h"

#include "base/memory.h"
#include "formula/extract.h"

#include <stdlib.h>

struct px_pointwise {
    px_graph graph;
    px_matrix scenario;
    px_evaluator *evaluator;
    px_arena arena;
};

static px_ref as_variable(void *context, px_graph *graph, px_operation kind, size_t column)
{
    const px_point_layout *layout = context;
    column += kind == PX_VARIABLE ? 0 : layout->variables;
    column += kind == PX_OUTPUT ? layout->uncertain : 0;
    return px_graph_input(graph, PX_VARIABLE, column);
}

px_pointwise *px_pointwise_new(const px_graph *graph, const px_target *targets, size_t count,
                               px_point_layout layout, px_compute *compute, px_error *error)
{
    px_pointwise *p = px_allocate(sizeof *p, error);
    if (!p)
        return NULL;
    px_target *copies = PX_NEW(&p->arena, px_target, count);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = targets[i];
    const px_formula_task task = {.graph = &p->graph,
                                  .targets = copies,
                                  .target_count = count,
                                  .variable_count =
                                      layout.variables + layout.uncertain + layout.outputs,
                                  .scenarios = &p->scenario};
    if (px_arena_check(&p->arena, error) && px_matrix_resize(&p->scenario, 1, 0, error) &&
        px_extract(&p->graph, graph, copies, count, as_variable, &layout, error))
        p->evaluator = px_evaluator_new(&task, compute, error);
    if (p->evaluator)
        return p;
    px_pointwise_free(p);
    return NULL;
}

bool px_pointwise_run(px_pointwise *pointwise, const px_matrix *points, px_matrix *values,
                      px_error *error)
{
    return px_evaluate(pointwise->evaluator, points, values, error);
}

void px_pointwise_free(px_pointwise *pointwise)
{
    if (!pointwise)
        return;
    px_evaluator_free(pointwise->evaluator);
    px_graph_free(&pointwise->graph);
    px_matrix_free(&pointwise->scenario);
    px_arena_free(&pointwise->arena);
    free(pointwise);
}
