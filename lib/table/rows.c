#include "table/rows.h"

#include "base/threads.h"
#include "table/number.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS_PER_THREAD = 8192, ROWS_PER_THREAD = 2048 };

px_rows px_rows_slice(const px_rows *rows, size_t first, size_t count)
{
    px_rows slice = *rows;
    slice.cells += first * rows->width;
    slice.lines += first;
    slice.count = count;
    return slice;
}

void px_rows_keep(px_rows *rows, const bool *keep)
{
    size_t kept = 0;
    for (size_t row = 0; row < rows->count; row++) {
        if (!keep[row])
            continue;
        for (size_t column = 0; column < rows->width; column++)
            rows->cells[kept * rows->width + column] = rows->cells[row * rows->width + column];
        rows->lines[kept++] = rows->lines[row];
    }
    rows->count = kept;
}

bool px_rows_blame(const px_rows *rows, size_t row, size_t column, px_error *error)
{
    return px_fail_within(error, "%s:%zu: column \"%s\": ", rows->file, rows->lines[row],
                          px_column_excerpt(rows->header, column).text);
}

bool px_rows_numbers(const px_rows *rows, const px_columns *columns, px_matrix *numbers,
                     px_error *error)
{
    const size_t width = columns->count;
    if (!px_matrix_resize(numbers, rows->count, width, error))
        return false;

    size_t first_bad = PX_NONE;
    const bool large = px_part_count(rows->count * width, CELLS_PER_THREAD) > 1;
#pragma omp parallel for schedule(static) reduction(min : first_bad) if (large)
    for (size_t row = 0; row < rows->count; row++) {
        double *values = px_row(numbers, row);
        for (size_t j = 0; j < width; j++) {
            const size_t column = columns->items[j];
            if (column == PX_NONE)
                values[j] = NAN;
            else if (px_parse_number(px_rows_cell(rows, row, column), &values[j]) > PX_MISSING)
                first_bad = px_min(first_bad, row * width + j);
        }
    }
    if (first_bad == PX_NONE || width == 0)
        return true;

    const size_t row = first_bad / width, column = columns->items[first_bad % width];
    const px_span cell = px_rows_cell(rows, row, column);
    px_error_set(error, PX_FAILED, "\"%s\" %s", px_excerpt_of(cell).text,
                 px_number_complaint(cell));
    return px_rows_blame(rows, row, column, error);
}

/* Each row's cells, joined by a zero byte, which none can hold. Several need the buffer. */
static bool make_keys(const px_rows *rows, const px_columns *columns, px_text *buffer,
                      px_span *keys)
{
    if (columns->count == 1) {
        for (size_t row = 0; row < rows->count; row++)
            keys[row] = px_rows_cell(rows, row, columns->items[0]);
        return true;
    }
    size_t length = 1;
    for (size_t row = 0; row < rows->count; row++)
        for (size_t j = 0; j < columns->count; j++)
            length += px_rows_cell(rows, row, columns->items[j]).length + 1;
    char *to = px_text_room(buffer, length);
    if (!to)
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        const char *start = to;
        for (size_t j = 0; j < columns->count; j++) {
            const px_span cell = px_rows_cell(rows, row, columns->items[j]);
            to = mempcpy(to, cell.bytes, cell.length);
            *to++ = '\0';
        }
        keys[row] = (px_span){start, (size_t)(to - start) - (columns->count > 0)};
    }
    return true;
}

static const uint32_t UNKNOWN = UINT32_MAX, AS_ABOVE = UINT32_MAX - 1;

/* In a sorted table every group is new in its block, but most rows repeat the one above. */
static void look_up(const px_rows *rows, const px_columns *columns, const px_names *groups,
                    px_text *buffer, uint32_t *numbers)
{
    px_span keys[PX_NAME_BATCH];
    if (!make_keys(rows, columns, buffer, keys)) {
        memset(numbers, 0xff, rows->count * sizeof *numbers);
        return;
    }
    px_names_find_batch(groups, keys, rows->count, numbers);
    for (size_t row = 1; row < rows->count; row++)
        if (numbers[row] == UNKNOWN && px_span_equal(keys[row], keys[row - 1]))
            numbers[row] = AS_ABOVE;
}

static void find_known_groups(const px_rows *rows, const px_columns *columns,
                              const px_names *groups, uint32_t *numbers)
{
#pragma omp parallel if (px_part_count(rows->count, ROWS_PER_THREAD) > 1)
    {
        PX_AUTO(px_text) buffer = {0};
#pragma omp for schedule(static) nowait
        for (size_t first = 0; first < rows->count; first += PX_NAME_BATCH) {
            const px_rows some =
                px_rows_slice(rows, first, px_min(PX_NAME_BATCH, rows->count - first));
            look_up(&some, columns, groups, &buffer, numbers + first);
        }
    }
}

/* Threads look up the groups that are known; new ones are numbered afterwards, in order. */
bool px_rows_group(const px_rows *rows, const px_columns *columns, px_names *groups,
                   uint32_t *numbers, px_error *error)
{
    PX_AUTO(px_text) buffer = {0};
    find_known_groups(rows, columns, groups, numbers);
    for (size_t row = 0; row < rows->count; row++) {
        if (numbers[row] == AS_ABOVE)
            numbers[row] = numbers[row - 1];
        if (numbers[row] != UNKNOWN)
            continue;
        const px_rows one = px_rows_slice(rows, row, 1);
        px_span key;
        size_t number;
        if (!make_keys(&one, columns, &buffer, &key))
            return px_fail_memory(error);
        if (!px_names_add(groups, key, &number, error))
            return false;
        numbers[row] = (uint32_t)number;
    }
    return true;
}

bool px_table_append(px_table *table, const px_rows *rows, px_error *error)
{
    if (rows->count == 0)
        return true;
    if (rows->count > INT32_MAX - table->row_count)
        return px_fail(error, "%s: more than %d rows", rows->file, INT32_MAX);

    const size_t cell_count = rows->count * rows->width;
    size_t bytes = 0;
    for (size_t i = 0; i < cell_count; i++)
        bytes += rows->cells[i].length;
    px_rows copy = *rows;
    copy.text = PX_NEW(&table->arena, char, bytes);
    copy.cells = PX_NEW(&table->arena, px_cell, cell_count);
    copy.lines = PX_NEW(&table->arena, size_t, rows->count);
    if (table->arena.failed || !PX_RESERVE(table->blocks, table->capacity, table->block_count + 1))
        return px_fail_memory(error);
    if (bytes > UINT32_MAX)
        return px_fail(error, "%s: the file's name is too long to repeat in every row", rows->file);

    uint32_t used = 0;
    for (size_t i = 0; i < cell_count; i++) {
        const px_cell cell = rows->cells[i];
        memcpy(copy.text + used, rows->text + cell.start, cell.length);
        copy.cells[i] = (px_cell){used, cell.length};
        used += cell.length;
    }
    memcpy(copy.lines, rows->lines, rows->count * sizeof *rows->lines);
    table->blocks[table->block_count++] = copy;
    table->row_count += rows->count;
    return true;
}

void px_table_free(px_table *table)
{
    free(table->blocks);
    px_arena_free(&table->arena);
    *table = (px_table){0};
}
