/* Reads the bulk of a model: rows of data, on threads and straight into their storage. */
#include "learn/model_reader.h"

#include "base/threads.h"

#include <stdlib.h>

enum { SHAPE_ROWS = 3, NUMBERS_PER_THREAD = 1 << 13, ROWS_PER_TURN = 16 };

/*
 * Images hold millions of these, so nothing here branches on the text. Returns where it stopped,
 * or NULL unless all is bytes with one space between.
 */
static uint8_t *parse_bytes(px_span list, uint8_t *to, const uint8_t *end)
{
    unsigned value = 0, seen = 0, faults = 0, after_space = 1;
    for (size_t i = 0; i < list.length; i++) {
        const unsigned digit = (uint8_t)list.bytes[i] - (unsigned)'0';
        const unsigned is_space = list.bytes[i] == ' ';
        if (to == end)
            return NULL;
        value = (10 * value + digit) & (is_space - 1);
        seen |= value;
        faults |= ((digit > 9) ^ is_space) | (is_space & after_space);
        after_space = is_space;
        to += is_space;
        if (to < end)
            *to = (uint8_t)value;
    }
    return faults || after_space || seen > UINT8_MAX ? NULL : to + 1;
}

static bool parse_value(px_span word, const px_data *data, size_t first, size_t at)
{
    double value;
    if (data->storage == PX_SPARSE) {
        double *values = data->values;
        uint32_t *indices = data->indices;
        return px_word_entry(word, data->columns, &indices[at], &values[at]) && values[at] != 0 &&
               (at == first || indices[at] > indices[at - 1]);
    }
    if (!px_word_number(word, &value))
        return false;
    px_store(data->values, data->storage, at, value);
    return px_load(data->values, data->storage, at) == value;
}

/* Fills in one row of the data from the rows of the file that share its number. */
static bool parse_row(const px_data *data, size_t row, const px_model_row *from,
                      const px_model_row *stop)
{
    const bool sparse = data->storage == PX_SPARSE;
    const size_t first = sparse ? data->starts[row] : row * data->columns;
    const size_t end = sparse ? data->starts[row + 1] : first + data->columns;
    size_t at = first;
    for (; from < stop; from++) {
        if (data->storage == PX_BYTES) {
            uint8_t *bytes = data->values;
            const uint8_t *reached = parse_bytes(from->value, bytes + at, bytes + end);
            if (!reached)
                return false;
            at = (size_t)(reached - bytes);
            continue;
        }
        for (px_span list = from->value, word; px_take_word(&list, &word); at++)
            if (at == end || !parse_value(word, data, first, at))
                return false;
    }
    return at == end;
}

/* Finds the first row of the file for each of the data, and where sparse rows will start. */
static bool lay_out(const px_section *section, px_data *data, size_t *firsts, px_error *error)
{
    size_t next = SHAPE_ROWS, entries = 0;
    for (size_t row = 0, number; row < data->rows; row++) {
        if (next >= section->count ||
            !px_word_count(section->rows[next].name, data->rows, &number) || number != row + 1)
            return px_malformed(section, error, "number %zu is missing", row + 1);
        const px_span name = section->rows[next].name;
        for (; next < section->count && px_span_equal(section->rows[next].name, name); next++)
            entries += data->starts ? px_count_byte(section->rows[next].value, ':') : 0;
        firsts[row + 1] = next;
        if (data->starts)
            data->starts[row + 1] = entries;
    }
    firsts[0] = SHAPE_ROWS;
    return next == section->count || px_malformed(section, error, "there are too many");
}

static bool read_shape(const px_section *section, px_data *data, px_error *error)
{
    int storage;
    if (!px_get_count(section, "rows", px_min(section->count, INT32_MAX), &data->rows, error) ||
        !px_get_count(section, "columns", INT32_MAX, &data->columns, error) ||
        !px_get_choice(section, "storage", px_storage_names, &storage, error))
        return false;
    data->storage = (px_storage)storage;
    if (data->storage != PX_SPARSE)
        return data->columns <= px_section_room(section) / px_max(data->rows, 1) ||
               data->rows == 0 || px_malformed(section, error, "there are too few numbers");
    data->start_capacity = data->rows + 1;
    data->starts = calloc(data->start_capacity, sizeof *data->starts);
    return data->starts || px_fail_memory(error);
}

bool px_get_data(const px_model_file *file, const char *part, px_data *data, px_error *error)
{
    const px_section section = px_model_section(file, part);
    PX_AUTO(px_arena) scratch = {0};
    if (!read_shape(&section, data, error))
        return false;
    size_t *firsts = PX_NEW(&scratch, size_t, data->rows + 1);
    if (!px_arena_check(&scratch, error) || !lay_out(&section, data, firsts, error))
        return false;
    const size_t count = data->starts ? data->starts[data->rows] : data->rows * data->columns;
    if (!px_reserve(&data->values, &data->value_capacity, count * px_storage_size(data->storage),
                    1) ||
        (data->starts && !PX_RESERVE(data->indices, data->index_capacity, count)))
        return px_fail_memory(error);

    size_t first_bad = PX_NONE;
    const bool large = px_part_count(count, NUMBERS_PER_THREAD) > 1;
#pragma omp parallel for schedule(dynamic, ROWS_PER_TURN) reduction(min : first_bad) if (large)
    for (size_t row = 0; row < data->rows; row++)
        if (!parse_row(data, row, section.rows + firsts[row], section.rows + firsts[row + 1]))
            first_bad = px_min(first_bad, row);
    return first_bad == PX_NONE ||
           px_malformed(&section, error, "number %zu is not a row of %zu columns, stored as %s",
                        first_bad + 1, data->columns, px_storage_names[data->storage]);
}
