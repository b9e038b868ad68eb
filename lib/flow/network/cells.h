/* What the readers of a network's tables share. */
#ifndef PX_FLOW_NETWORK_CELLS_H
#define PX_FLOW_NETWORK_CELLS_H

#include "table/rows.h"

typedef struct {
    const px_rows *rows;
    size_t index;
} px_record;

/* The column PX_NONE is empty. */
static inline px_span px_cell_text(px_record row, size_t column)
{
    return column == PX_NONE ? px_span_of("") : px_rows_cell(row.rows, row.index, column);
}

/* Is false, for "return px_fail_at(...)". */
#define px_fail_at(row, column, error, ...)       \
    (px_error_set(error, PX_FAILED, __VA_ARGS__), \
     px_rows_blame((row).rows, (row).index, column, error), false)

/* A missing number is NaN. */
PX_MUST_USE bool px_cell_number(px_record row, size_t column, double *value, px_error *error);

/* Refuses an empty name. */
PX_MUST_USE bool px_cell_name(px_record row, size_t column, px_span *name, px_error *error);

/* A period or a lag: a whole number that an int64_t holds. */
PX_MUST_USE bool px_cell_periods(px_record row, size_t column, double *value, px_error *error);

/* An absent column is PX_NONE, but a misspelt one must not pass for that. */
PX_MUST_USE bool px_find_optional_column(const px_header *header, const char *name, size_t *column,
                                         px_error *error);

/* One of them may be PX_NONE. */
typedef struct {
    size_t supply, demand;
} px_supply_columns;
PX_MUST_USE bool px_find_supply_columns(const px_header *header, px_supply_columns *at,
                                        px_error *error);

/* A node's supply, or its demand as a negative one. */
PX_MUST_USE bool px_cell_supply(px_record row, px_supply_columns at, double *supply,
                                px_error *error);

#endif
