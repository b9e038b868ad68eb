#include "mcou/population.h"

#include <math.h>

bool px_find_factors(const px_header *header, const px_factors *factors, px_columns *columns,
                     px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const px_factor **owners = PX_NEW(&scratch, const px_factor *, header->count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (const px_factor *f = factors->items; f < factors->items + factors->count; f++) {
        size_t column;
        if (!px_header_find(header, px_span_of(f->name), &column, error))
            return false;
        /* Case is forgiven, but "b" must not stand for both b and B. */
        if (owners[column])
            return px_fail(error, "%s: \"%s\" and \"%s\" need a column each", header->file,
                           owners[column]->name, f->name);
        owners[column] = f;
        if (!px_columns_add(columns, column, error))
            return false;
    }
    return true;
}

bool px_read_factors(const px_rows *rows, const px_factors *factors, const px_columns *columns,
                     px_demand demand, px_matrix *values, px_error *error)
{
    if (!px_rows_numbers(rows, columns, values, error))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t j = 0; j < columns->count; j++) {
            const double value = px_row(values, row)[j];
            if ((demand == PX_MUST_FIT || isnan(value)) &&
                !px_factor_check(&factors->items[j], value, error))
                return px_rows_blame(rows, row, columns->items[j], error);
        }
    }
    return true;
}

bool px_load_more_factors(px_reader *reader, const px_factors *factors, const px_columns *columns,
                          px_demand demand, px_rows *rows, px_matrix *values, px_error *error)
{
    PX_AUTO(px_matrix) block = {0};
    if (!px_reader_next(reader, rows, error))
        return false;
    if (rows->count == 0)
        return values->rows > 0 ||
               px_fail(error, "%s: a header but no rows", px_reader_header(reader)->file);
    if (rows->count > INT32_MAX - values->rows)
        return px_fail(error, "%s: more than %d rows", rows->file, INT32_MAX);
    return px_read_factors(rows, factors, columns, demand, &block, error) &&
           px_matrix_append(values, &block, error);
}

bool px_load_factors(const char *path, const px_reader_options *options, const px_factors *factors,
                     px_demand demand, px_matrix *values, px_error *error)
{
    PX_AUTO(px_columns) columns = {0};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&path, 1, options, error);
    if (!reader || !px_find_factors(px_reader_header(reader), factors, &columns, error))
        return false;
    for (px_rows rows;
         px_load_more_factors(reader, factors, &columns, demand, &rows, values, error);)
        if (rows.count == 0)
            return true;
    return false;
}

bool px_declare_factors(px_writer *writer, const px_factors *factors, px_error *error)
{
    for (size_t j = 0; j < factors->count; j++)
        if (!px_writer_add(writer, factors->items[j].name, error))
            return false;
    return true;
}
