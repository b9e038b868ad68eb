/* A table's columns in the forms that a plot needs. All take their memory from an arena. */
#ifndef PX_PLOT_CHANNEL_H
#define PX_PLOT_CHANNEL_H

#include "table/rows.h"

/* Whether the column's first value that is not missing is a number. */
bool px_column_is_numeric(const px_table *table, size_t column);

/* The column's numbers; for PX_NONE, the rows' own, from 1. NULL on failure. */
double *px_column_numbers(const px_table *table, size_t column, px_arena *arena, px_error *error);

/* A column as its distinct texts: by value if they all are numbers, else as they first appear. */
typedef struct {
    px_names names;
    uint32_t *of_rows;
    double *values; /* of each name, or NULL if any is a word */
} px_categories;

PX_MUST_USE bool px_column_categories(const px_table *table, size_t column, px_arena *arena,
                                      px_categories *categories, px_error *error);

void px_categories_free(px_categories *categories);

#endif
