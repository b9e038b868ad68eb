#include "plot/channel.h"

#include "base/sort.h"
#include "table/number.h"

bool px_column_is_numeric(const px_table *table, size_t column)
{
    for (const px_rows *rows = table->blocks; rows < table->blocks + table->block_count; rows++) {
        for (size_t row = 0; row < rows->count; row++) {
            double value;
            const px_reading reading = px_parse_number(px_rows_cell(rows, row, column), &value);
            if (reading != PX_MISSING)
                return reading != PX_WORD;
        }
    }
    return true;
}

double *px_column_numbers(const px_table *table, size_t column, px_arena *arena, px_error *error)
{
    PX_AUTO(px_matrix) block = {0};
    double *values = PX_NEW(arena, double, table->row_count), *next = values;
    if (!px_arena_check(arena, error))
        return NULL;
    if (column == PX_NONE) {
        for (size_t row = 0; row < table->row_count; row++)
            values[row] = (double)(row + 1);
        return values;
    }
    for (const px_rows *rows = table->blocks; rows < table->blocks + table->block_count; rows++) {
        if (!px_rows_numbers(rows, &(px_columns){.items = &column, .count = 1}, &block, error))
            return NULL;
        next = mempcpy(next, block.values, rows->count * sizeof *next);
    }
    return values;
}

/* Renumbers the categories, which `seen` has in the order of their appearance. */
static bool put_in_order(px_categories *categories, const px_names *seen, size_t rows,
                         px_arena *arena, px_error *error)
{
    double *keys = PX_NEW(arena, double, seen->count), *values = PX_NEW(arena, double, seen->count);
    uint32_t *order = PX_NEW(arena, uint32_t, seen->count);
    size_t *renumbered = PX_NEW(arena, size_t, seen->count);
    if (!px_arena_check(arena, error))
        return false;
    bool numeric = true;
    for (size_t i = 0; i < seen->count && numeric; i++)
        numeric = px_parse_number(px_names_get(seen, i), &keys[i]) <= PX_MISSING;
    if (!numeric)
        memset(keys, 0, seen->count * sizeof *keys);
    if (!px_sort_values(keys, seen->count, order, error))
        return false;

    for (size_t i = 0; i < seen->count; i++) {
        values[i] = keys[order[i]];
        if (!px_names_add(&categories->names, px_names_get(seen, order[i]), &renumbered[order[i]],
                          error))
            return false;
    }
    for (size_t row = 0; row < rows; row++)
        categories->of_rows[row] = (uint32_t)renumbered[categories->of_rows[row]];
    categories->values = numeric ? values : NULL;
    return true;
}

bool px_column_categories(const px_table *table, size_t column, px_arena *arena,
                          px_categories *categories, px_error *error)
{
    PX_AUTO(px_names) seen = {0};
    uint32_t *next = categories->of_rows = PX_NEW(arena, uint32_t, table->row_count);
    if (!px_arena_check(arena, error))
        return false;
    for (const px_rows *rows = table->blocks; rows < table->blocks + table->block_count; rows++) {
        if (!px_rows_group(rows, &(px_columns){.items = &column, .count = 1}, &seen, next, error))
            return false;
        next += rows->count;
    }
    return put_in_order(categories, &seen, table->row_count, arena, error);
}

void px_categories_free(px_categories *categories)
{
    px_names_free(&categories->names);
}
