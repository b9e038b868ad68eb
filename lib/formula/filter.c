#include "formula/filter.h"

#include "formula/columns.h"
#include "formula/pointwise.h"

#include <math.h>
#include <stdlib.h>

struct px_filter {
    px_graph graph;
    px_column_scope scope;
    px_compute compute;
    px_pointwise *condition;
    px_matrix inputs, truths;
};

static bool compile(px_filter *filter, const char *condition, px_error *error)
{
    PX_AUTO(px_script) script = {.file = "--where", .text = px_span_of(condition), .first_line = 1};
    if (!px_tokenize(&script, error))
        return false;
    px_parser parser = {.script = &script,
                        .token = script.tokens,
                        .graph = &filter->graph,
                        .scope = px_scope_of_columns(&filter->scope),
                        .error = error};
    px_target target = {0};
    if (!px_parse_expression(&parser, &target.node))
        return false;
    if (parser.token->kind != PX_TOKEN_END)
        return px_fail_expecting(&parser, "an operator or the end");

    /* Reading the columns costs far more than any device could save. */
    filter->compute = (px_compute){.choice = PX_DEVICE_CPU};
    const px_point_layout layout = {.variables = filter->scope.columns.count};
    filter->condition =
        px_pointwise_new(&filter->graph, &target, 1, layout, &filter->compute, error);
    return filter->condition;
}

px_filter *px_filter_new(const char *condition, const px_header *header, px_error *error)
{
    px_filter *filter = px_allocate(sizeof *filter, error);
    if (!filter)
        return NULL;
    filter->scope = (px_column_scope){.header = header, .graph = &filter->graph};
    if (compile(filter, condition, error))
        return filter;
    px_filter_free(filter);
    return NULL;
}

bool px_filter_apply(px_filter *filter, px_rows *rows, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *keep = PX_NEW(&scratch, bool, rows->count);
    if (!px_arena_check(&scratch, error) ||
        !px_column_values(&filter->scope, rows, &filter->inputs, error) ||
        !px_pointwise_run(filter->condition, &filter->inputs, &filter->truths, error))
        return false;
    for (size_t row = 0; row < rows->count; row++)
        keep[row] = fabs(filter->truths.values[row]) > 0;
    px_rows_keep(rows, keep);
    return true;
}

void px_filter_free(px_filter *filter)
{
    if (!filter)
        return;
    px_pointwise_free(filter->condition);
    px_column_scope_free(&filter->scope);
    px_graph_free(&filter->graph);
    px_matrix_free(&filter->inputs);
    px_matrix_free(&filter->truths);
    free(filter);
}
