#include "formula/filter.h"

#include "formula/evaluator.h"
#include "formula/expression.h"

#include <math.h>
#include <stdlib.h>

/* An input that is 1 where a column has this text. */
typedef struct {
    size_t input, column;
    px_span text;
} text_match;

struct px_filter {
    const px_header *header;
    px_graph graph;
    px_columns columns; /* of each input; PX_NONE for a match */
    text_match *matches;
    size_t match_count, match_capacity;

    px_target target;
    px_matrix scenario, inputs, truths;
    px_compute compute;
    px_evaluator *evaluator;
};

static bool find_column(void *context, px_span name, const px_span *text, bool *found, px_ref *node,
                        px_error *error)
{
    px_filter *filter = context;
    const size_t column = px_header_lookup(filter->header, name);
    *found = column != PX_NONE;
    if (!*found)
        return true;

    size_t input = 0;
    while (input < filter->columns.count && (text || filter->columns.items[input] != column))
        input++;
    *node = px_graph_input(&filter->graph, PX_VARIABLE, input);
    if (text) {
        if (!PX_RESERVE(filter->matches, filter->match_capacity, filter->match_count + 1))
            return px_fail_memory(error);
        filter->matches[filter->match_count++] = (text_match){input, column, *text};
    }
    return input < filter->columns.count ||
           px_columns_add(&filter->columns, text ? PX_NONE : column, error);
}

static void suggest_column(void *context, px_suggestion *suggestion)
{
    const px_filter *filter = context;
    for (size_t column = 0; column < filter->header->count; column++)
        px_suggest(suggestion, px_bare_name(px_header_name(filter->header, column)));
}

static bool compile(px_filter *filter, const char *condition, px_error *error)
{
    PX_AUTO(px_script) script = {.file = "--where", .text = px_span_of(condition), .first_line = 1};
    if (!px_tokenize(&script, error))
        return false;
    px_parser parser = {.script = &script,
                        .token = script.tokens,
                        .graph = &filter->graph,
                        .scope = {find_column, suggest_column, filter,
                                  "no column has it; text goes in \"quotes\", and an awkward name "
                                  "in `backticks`"},
                        .error = error};
    if (!px_parse_expression(&parser, &filter->target.node))
        return false;
    if (parser.token->kind != PX_TOKEN_END)
        return px_fail_expecting(&parser, "an operator or the end");

    /* Reading the columns costs far more than any device could save. */
    filter->compute = (px_compute){.choice = PX_DEVICE_CPU};
    const px_task task = {.graph = &filter->graph,
                          .targets = &filter->target,
                          .target_count = 1,
                          .variable_count = filter->columns.count,
                          .scenarios = &filter->scenario};
    if (!px_matrix_resize(&filter->scenario, 1, 0, error))
        return false;
    filter->evaluator = px_evaluator_new(&task, &filter->compute, error);
    return filter->evaluator;
}

px_filter *px_filter_new(const char *condition, const px_header *header, px_error *error)
{
    px_filter *filter = px_allocate(sizeof *filter, error);
    if (!filter)
        return NULL;
    filter->header = header;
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
        !px_rows_numbers(rows, &filter->columns, &filter->inputs, error))
        return false;
    for (size_t i = 0; i < filter->match_count; i++) {
        const text_match *match = &filter->matches[i];
        for (size_t row = 0; row < rows->count; row++)
            px_row(&filter->inputs, row)[match->input] =
                px_span_equal(px_rows_cell(rows, row, match->column), match->text);
    }
    if (!px_evaluate(filter->evaluator, &filter->inputs, &filter->truths, error))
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
    px_evaluator_free(filter->evaluator);
    px_graph_free(&filter->graph);
    px_columns_free(&filter->columns);
    free(filter->matches);
    px_matrix_free(&filter->scenario);
    px_matrix_free(&filter->inputs);
    px_matrix_free(&filter->truths);
    free(filter);
}
