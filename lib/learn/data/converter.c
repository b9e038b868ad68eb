#include "learn/data/converter.h"

#include "base/threads.h"
#include "table/number.h"
#include "table/short_number.h"

#include <stdlib.h>

enum { CELLS_PER_THREAD = 16384, LONGEST_RUN = 1024 };

bool px_converter_route(px_converter *converter, size_t column, size_t feature, px_error *error)
{
    if (!PX_RESERVE(converter->routes, converter->capacity, converter->count + 1))
        return px_fail_memory(error);
    converter->routes[converter->count++] =
        (px_route){.column = (uint32_t)column, .feature = (uint32_t)feature};
    return true;
}

static double read_in_full(px_span cell, bool *odd, bool *has_odd)
{
    double value;
    if (px_parse_number(cell, &value) == PX_NUMBER && !isinf(value))
        return value + 0.0;
    *odd = *has_odd = true;
    return 0;
}

/* Cells of one row that follow each other, as their features do. */
typedef struct {
    const char *text;
    const px_cell *cells;
    size_t count;
    void *values;
    bool *odd, *has_odd;
} run;

/* Stores the tiny numbers, lists the cells that need more, and says how many those are. */
PX_INLINE size_t convert_tiny(run r, px_storage storage, uint32_t *rest)
{
    const uint32_t misfit = storage == PX_BYTES ? ~(uint32_t)UINT8_MAX : PX_NOT_TINY;
    uint32_t all = 0;

#pragma GCC unroll 4
    for (size_t i = 0; i < r.count; i++)
        memcpy(&rest[i], r.text + r.cells[i].start, sizeof *rest);
#pragma omp simd reduction(| : all)
    for (size_t i = 0; i < r.count; i++) {
        rest[i] = px_tiny_number(rest[i], r.cells[i].length);
        all |= rest[i];
        if (storage == PX_BYTES)
            ((uint8_t *)r.values)[i] = (uint8_t)rest[i];
        else
            px_store(r.values, storage, i, (int32_t)rest[i]);
    }
    size_t count = 0;
    for (size_t i = 0; (all & misfit) != 0 && i < r.count; i++) {
        const bool left = rest[i] & misfit;
        rest[count] = (uint32_t)i;
        count += left;
    }
    return count;
}

/* Returns the storage that the cells need, and gives up if that is wider. */
PX_INLINE px_storage convert_run(run r, px_storage storage)
{
    uint32_t rest[LONGEST_RUN];
    for (size_t k = 0, count = convert_tiny(r, storage, rest); k < count; k++) {
        const px_span cell = {r.text + r.cells[rest[k]].start, r.cells[rest[k]].length};
        double value;
        if (!px_parse_short_number(cell, &value))
            value = read_in_full(cell, &r.odd[rest[k]], r.has_odd);
        if (storage == PX_BYTES ? px_storage_for(value) != PX_BYTES
                                : storage == PX_FLOATS && (float)value != value)
            return px_storage_for(value);
        px_store(r.values, storage, rest[k], value);
    }
    return storage;
}

PX_INLINE px_storage convert_row(const px_converter *c, const px_rows *rows, size_t row,
                                 char *values, px_storage storage, bool *has_odd)
{
    px_storage needed = storage;
    for (size_t i = 0; i < c->count && needed == storage; i += c->routes[i].run)
        needed =
            convert_run((run){.text = rows->text,
                              .cells = rows->cells + row * rows->width + c->routes[i].column,
                              .count = c->routes[i].run,
                              .values = values + c->routes[i].feature * px_storage_size(storage),
                              .odd = c->odd + row * c->count + i,
                              .has_odd = has_odd},
                        storage);
    return needed;
}

static px_storage convert_part(const px_converter *c, const px_rows *rows, size_t first, size_t end,
                               const px_data *data, bool *has_odd)
{
    const size_t size = data->columns * px_storage_size(data->storage);
    char *block = (char *)data->values + (data->rows - rows->count) * size;
    px_storage needed = data->storage;
    for (size_t row = first; row < end && needed == data->storage; row++) {
        char *values = block + row * size;
        if (c->count < data->columns)
            memset(values, 0, size);
        needed = needed == PX_BYTES    ? convert_row(c, rows, row, values, PX_BYTES, has_odd)
                 : needed == PX_FLOATS ? convert_row(c, rows, row, values, PX_FLOATS, has_odd)
                                       : convert_row(c, rows, row, values, PX_DOUBLES, has_odd);
    }
    return needed;
}

static void find_runs(px_converter *c)
{
    for (size_t i = c->count; i-- > 0;) {
        px_route *route = &c->routes[i];
        const bool continues = i + 1 < c->count && route[1].column == route->column + 1 &&
                               route[1].feature == route->feature + 1;
        route->run = continues ? (uint32_t)px_min(route[1].run + 1, LONGEST_RUN) : 1;
    }
}

/* Most tables have no odd cell, and then the flags are never touched. */
static bool clear_flags(px_converter *c, size_t count)
{
    if (!c->odd || count > c->odd_capacity) {
        free(c->odd);
        c->odd_capacity = 2 * count + 1;
        c->odd = calloc(c->odd_capacity, sizeof *c->odd);
    } else if (c->has_odd) {
        memset(c->odd, false, c->odd_count);
    }
    c->odd_count = count;
    return c->odd;
}

/* A block that does not fit is read again, which happens twice at most. */
bool px_converter_append(px_converter *converter, const px_rows *rows, px_data *data,
                         px_error *error)
{
    const size_t before = data->rows;
    bool has_odd = false;
    find_runs(converter);
    if (!clear_flags(converter, rows->count * converter->count))
        return px_fail_memory(error);
    const size_t parts = px_part_count(converter->odd_count, CELLS_PER_THREAD);
    for (size_t needed = data->storage;;) {
        data->rows = before;
        if (!px_data_widen(data, (px_storage)needed, error) ||
            !px_data_resize(data, before + rows->count, error))
            return false;
#pragma omp parallel for reduction(max : needed) reduction(|| : has_odd) if (parts > 1)
        for (size_t part = 0; part < parts; part++)
            needed = px_max(
                needed, convert_part(converter, rows, px_part_start(rows->count, parts, part),
                                     px_part_start(rows->count, parts, part + 1), data, &has_odd));
        converter->has_odd = has_odd;
        if (needed == data->storage)
            return true;
    }
}

bool px_converter_next_odd(const px_converter *converter, px_odd_cell *cell)
{
    if (!converter->has_odd)
        return false;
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
