/* Lets formulas name a table's columns, each of which becomes a variable of their graph. */
#ifndef PX_FORMULA_COLUMNS_H
#define PX_FORMULA_COLUMNS_H

#include "formula/expression.h"
#include "table/rows.h"

/* Set the first two members, which are borrowed, and zero the rest. */
typedef struct {
    const px_header *header;
    px_graph *graph;

    px_columns columns; /* of each variable; PX_NONE for a comparison with a text */
    struct px_text_match *matches;
    size_t match_count, match_capacity;
    px_arena arena;
} px_column_scope;

px_scope px_scope_of_columns(px_column_scope *scope);

/* The node that stands for a column's numbers. */
PX_MUST_USE bool px_column_node(px_column_scope *scope, size_t column, px_ref *node,
                                px_error *error);

bool px_column_is_read(const px_column_scope *scope, size_t column);

/* Makes `variables` their values in the rows. */
PX_MUST_USE bool px_column_values(const px_column_scope *scope, const px_rows *rows,
                                  px_matrix *variables, px_error *error);

void px_column_scope_free(px_column_scope *scope);

#endif
