#include "learn/data/converter.h"

#include "base/threads.h"
#include "table/number.h"
#include "table/short_number.h"

#include <stdlib.h>

enum { CELLS_PER_THREAD = 16384 };

bool px_converter_route(px_converter *converter, size_t column, size_t feature, px_error *error)
{
    if (!PX_RESERVE(converter->routes, converter->capacity, converter->count + 1))
        return px_fail_memory(error);
    converter->routes[converter->count++] = (px_route){(uint32_t)column, (uint32_t)feature};
    return true;
}

static double read_in_full(px_span cell, bool *odd)
{
    double value;
    *odd = px_parse_number(cell, &value) != PX_NUMBER || isinf(value);
    return *odd ? 0 : value + 0.0;
}

/* Returns the storage that the row needs, and gives up if that is wider. */
PX_INLINE px_storage convert_row(const px_converter *c, const px_rows *rows, size_t row,
                                 void *values, px_storage storage)
{
    const char *text = rows->text;
    const px_cell *cells = rows->cells + row * rows->width;
    const px_route *routes = c->routes;
    bool *odd = memset(c->odd + row * c->count, 0, c->count);
    for (size_t i = 0, count = c->count; i < count; i++) {
        const px_route route = routes[i];
        const px_span cell = {text + cells[route.column].start, cells[route.column].length};
        if (storage == PX_BYTES &&
            __builtin_expect(px_parse_byte(cell, (uint8_t *)values + route.feature), true))
            continue;
        double value;
        if (!px_parse_short_number(cell, &value))
            value = read_in_full(cell, &odd[i]);
        if (storage == PX_BYTES ? px_storage_for(value) != PX_BYTES
                                : storage == PX_FLOATS && (float)value != value)
            return px_storage_for(value);
        px_store(values, storage, route.feature, value);
    }
    return storage;
}

static px_storage convert_part(const px_converter *c, const px_rows *rows, size_t first, size_t end,
                               const px_data *data)
{
    const size_t size = data->columns * px_storage_size(data->storage);
    char *block = (char *)data->values + (data->rows - rows->count) * size;
    px_storage needed = data->storage;
    for (size_t row = first; row < end && needed == data->storage; row++) {
        void *values = block + row * size;
        if (c->count < data->columns)
            memset(values, 0, size);
        needed = needed == PX_BYTES    ? convert_row(c, rows, row, values, PX_BYTES)
                 : needed == PX_FLOATS ? convert_row(c, rows, row, values, PX_FLOATS)
                                       : convert_row(c, rows, row, values, PX_DOUBLES);
    }
    return needed;
}

/* A block that does not fit is read again, which happens twice at most. */
bool px_converter_append(px_converter *converter, const px_rows *rows, px_data *data,
                         px_error *error)
{
    const size_t before = data->rows;
    converter->odd_count = rows->count * converter->count;
    if (!PX_RESERVE(converter->odd, converter->odd_capacity, converter->odd_count))
        return px_fail_memory(error);
    const size_t parts = px_part_count(converter->odd_count, CELLS_PER_THREAD);
    for (size_t needed = data->storage;;) {
        data->rows = before;
        if (!px_data_widen(data, (px_storage)needed, error) ||
            !px_data_resize(data, before + rows->count, error))
            return false;
#pragma omp parallel for reduction(max : needed) if (parts > 1)
        for (size_t part = 0; part < parts; part++)
            needed = px_max(needed,
                            convert_part(converter, rows, px_part_start(rows->count, parts, part),
                                         px_part_start(rows->count, parts, part + 1), data));
        if (needed == data->storage)
            return true;
    }
}

bool px_converter_next_odd(const px_converter *converter, px_odd_cell *cell)
{
    const bool *found =
        memchr(converter->odd + cell->next, true, converter->odd_count - cell->next);
    if (!found)
        return false;
    const size_t at = (size_t)(found - converter->odd);
    *cell = (px_odd_cell){at / converter->count, at % converter->count, at + 1};
    return true;
}

void px_converter_free(px_converter *converter)
{
    free(converter->routes);
    free(converter->odd);
    *converter = (px_converter){0};
}

bool px_refuse_number(const px_rows *rows, size_t row, size_t column, px_error *error)
{
    const px_span cell = px_rows_cell(rows, row, column);
    double value;
    px_error_set(error, PX_FAILED, "\"%s\" %s", px_excerpt_of(cell).text,
                 px_parse_number(cell, &value) == PX_NUMBER
                     ? "is infinite; a model needs finite numbers"
                     : px_number_complaint(cell));
    return px_rows_blame(rows, row, column, error);
}

bool px_refuse_missing(const px_rows *rows, size_t row, size_t column, const char *advice,
                       px_error *error)
{
    px_error_set(error, PX_FAILED, "a missing value; fill it in, or %s", advice);
    return px_rows_blame(rows, row, column, error);
}
