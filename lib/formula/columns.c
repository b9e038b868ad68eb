#include "formula/columns.h"

#include <stdlib.h>

/* A variable that is 1 where a column has this text. */
struct px_text_match {
    size_t variable, column;
    px_span text;
};

bool px_column_node(px_column_scope *scope, size_t column, px_ref *node, px_error *error)
{
    size_t variable = 0;
    while (variable < scope->columns.count && scope->columns.items[variable] != column)
        variable++;
    *node = px_graph_input(scope->graph, PX_VARIABLE, variable);
    return variable < scope->columns.count || px_columns_add(&scope->columns, column, error);
}

static bool add_match(px_column_scope *scope, size_t column, px_span text, px_ref *node,
                      px_error *error)
{
    const size_t variable = scope->columns.count;
    text.bytes = px_arena_format(&scope->arena, "%.*s", (int)text.length, text.bytes);
    if (!text.bytes || !PX_RESERVE(scope->matches, scope->match_capacity, scope->match_count + 1))
        return px_fail_memory(error);
    scope->matches[scope->match_count++] = (struct px_text_match){variable, column, text};
    *node = px_graph_input(scope->graph, PX_VARIABLE, variable);
    return px_columns_add(&scope->columns, PX_NONE, error);
}

static bool find_column(void *context, px_span name, const px_span *text, bool *found, px_ref *node,
                        px_error *error)
{
    px_column_scope *scope = context;
    const size_t column = px_header_lookup(scope->header, name);
    *found = column != PX_NONE;
    if (!*found)
        return true;
    return text ? add_match(scope, column, *text, node, error)
                : px_column_node(scope, column, node, error);
}

static void suggest_column(void *context, px_suggestion *suggestion)
{
    const px_column_scope *scope = context;
    for (size_t column = 0; column < scope->header->count; column++)
        px_suggest(suggestion, px_bare_name(px_header_name(scope->header, column)));
}

px_scope px_scope_of_columns(px_column_scope *scope)
{
    return (px_scope){find_column, suggest_column, scope,
                      "no column has it; text goes in \"quotes\", and an awkward name in "
                      "`backticks`"};
}

bool px_column_is_read(const px_column_scope *scope, size_t column)
{
    for (size_t i = 0; i < scope->match_count; i++)
        if (scope->matches[i].column == column)
            return true;
    return px_columns_have(&scope->columns, column);
}

bool px_column_values(const px_column_scope *scope, const px_rows *rows, px_matrix *variables,
                      px_error *error)
{
    if (!px_rows_numbers(rows, &scope->columns, variables, error))
        return false;
    for (size_t i = 0; i < scope->match_count; i++) {
        const struct px_text_match *match = &scope->matches[i];
        for (size_t row = 0; row < rows->count; row++)
            px_row(variables, row)[match->variable] =
                px_span_equal(px_rows_cell(rows, row, match->column), match->text);
    }
    return true;
}

void px_column_scope_free(px_column_scope *scope)
{
    px_columns_free(&scope->columns);
    free(scope->matches);
    px_arena_free(&scope->arena);
}
