/* A block of rows as text, which is what flows through a filter. */
#ifndef PX_TABLE_ROWS_H
#define PX_TABLE_ROWS_H

#include "base/matrix.h"
#include "table/header.h"

/* Starts the line with which a tool that failed ends its stream. */
#define PX_FAILURE_MARK "#pessimax-error:"

typedef struct {
    uint32_t start, length;
} px_cell;

/* A view: whoever handed it out owns the memory. */
typedef struct {
    const px_header *header;
    const char *file;
    size_t count, width;
    char *text;     /* the cells' bytes, with their quoting undone */
    px_cell *cells; /* row by row */
    size_t *lines;  /* where each row starts in its file */
    bool plain;     /* no cell holds a comma, a quote, a line end or an outer space */
} px_rows;

static inline px_span px_rows_cell(const px_rows *rows, size_t row, size_t column)
{
    const px_cell cell = rows->cells[row * rows->width + column];
    return (px_span){rows->text + cell.start, cell.length};
}

px_rows px_rows_slice(const px_rows *rows, size_t first, size_t count);

/* Drops the rows whose flag is false. */
void px_rows_keep(px_rows *rows, const bool *keep);

/* Makes `numbers` the listed columns. A missing value, and all of the column PX_NONE, is NaN. */
PX_MUST_USE bool px_rows_numbers(const px_rows *rows, const px_columns *columns, px_matrix *numbers,
                                 px_error *error);

/* Numbers each row by its text in the listed columns: rows that agree get the same number. */
PX_MUST_USE bool px_rows_group(const px_rows *rows, const px_columns *columns, px_names *groups,
                               uint32_t *numbers, px_error *error);

/* Puts a cell's file, line and column in front of the error's message, and returns false. */
bool px_rows_blame(const px_rows *rows, size_t row, size_t column, px_error *error);

/* Blocks that are kept, for the tools that need all rows at once. */
typedef struct {
    px_rows *blocks;
    size_t block_count, capacity;
    size_t row_count; /* below 2^31, so that rows can be numbered in 32 bits */
    px_arena arena;
} px_table;

/* Copies the rows. Their header must outlive the table. */
PX_MUST_USE bool px_table_append(px_table *table, const px_rows *rows, px_error *error);

void px_table_free(px_table *table);

/* pandas writes True where R and spreadsheets write TRUE. */
static inline bool px_is_truth_value(px_span cell)
{
    return px_span_equal_caseless(cell, px_span_of("true")) ||
           px_span_equal_caseless(cell, px_span_of("false"));
}

#endif
