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

#endif
