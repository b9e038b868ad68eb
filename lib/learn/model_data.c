/* Reads the bulk of a model: rows of data, on threads and straight into their storage. */
#include "learn/model_reader.h"

#include "base/pages.h"
#include "base/threads.h"
#include "table/plain_decimal.h"

#include <stdlib.h>

enum { SHAPE_ROWS = 3, WINDOW = 64, NUMBERS_PER_THREAD = 1 << 13, ROWS_PER_TURN = 16 };

/* A bit for each of up to WINDOW bytes that is a space; and in a short window, one for its end. */
PX_INLINE uint64_t find_word_ends(const char *text, size_t length)
{
    static const uint64_t EACH = 0x0101010101010101, GATHER = 0x0102040810204080;
    uint64_t ends = length < WINDOW ? UINT64_C(1) << length : 0, word;
    size_t i = 0;
    for (; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, text + i, sizeof word);
        word = le64toh(word) ^ ' ' * EACH;
        const uint64_t spaces = ~(((word & 0x7f * EACH) + 0x7f * EACH) | word) >> 7 & EACH;
        ends |= spaces * GATHER >> 56 << i;
    }
    for (; i < length; i++)
        ends |= (uint64_t)(text[i] == ' ') << i;
    return ends;
}

/* It loads the 8 bytes before the word's end, which are there since the file has a header. */
PX_INLINE bool parse_short_whole(px_span word, uint64_t *whole)
{
    *whole = 0;
    return word.length - 1 < 8 && px_append_digits(whole, word.bytes + word.length, word.length);
}

PX_INLINE bool parse_number(px_span word, double *value)
{
    uint64_t whole;
    if (!parse_short_whole(word, &whole))
        return px_word_number(word, value);
    *value = (double)(int64_t)whole;
    return true;
}

/* Where a row's values go: `at` moves from `first` to `end`. */
typedef struct {
    px_data data;
    size_t first, at, end;
} target;

PX_INLINE bool parse_entry(px_span word, const target *to)
{
    const char *colon = memchr(word.bytes, ':', word.length);
    double *value = (double *)to->data.values + to->at;
    uint32_t *index = to->data.indices + to->at;
    size_t column;
    if (!colon)
        return false;
    const px_span head = {word.bytes, (size_t)(colon - word.bytes)};
    if (!px_word_count(head, to->data.columns, &column) ||
        column <= (to->at == to->first ? 0 : index[-1] + 1))
        return false;
    *index = (uint32_t)(column - 1);
    return parse_number(px_span_after(word, head.length + 1), value) && *value != 0;
}

PX_INLINE bool parse_word(px_span word, px_storage storage, const target *to)
{
    if (storage == PX_SPARSE)
        return parse_entry(word, to);
    if (storage == PX_BYTES) {
        uint64_t whole;
        const bool valid = parse_short_whole(word, &whole);
        ((uint8_t *)to->data.values)[to->at] = (uint8_t)whole;
        return valid && whole <= UINT8_MAX;
    }
    double value;
    if (!parse_number(word, &value))
        return false;
    px_store(to->data.values, storage, to->at, value);
    return px_load(to->data.values, storage, to->at) == value;
}

/* Words are found a window at a time, since a branch on their lengths would often be mispredicted.
 */
PX_INLINE bool parse_list(px_span list, px_storage storage, target *to)
{
    for (size_t window = 0, start = 0; list.length > 0 && window <= list.length; window += WINDOW) {
        uint64_t ends = find_word_ends(list.bytes + window, px_min(WINDOW, list.length - window));
        for (; ends != 0; ends &= ends - 1, to->at++) {
            const size_t end = window + (size_t)__builtin_ctzll(ends);
            if (to->at == to->end ||
                !parse_word((px_span){list.bytes + start, end - start}, storage, to))
                return false;
            start = end + 1;
        }
    }
    return true;
}

/* Fills in one row of the data from the rows of the file that share its number. */
static bool parse_row(const px_data *data, size_t row, const px_model_row *from,
                      const px_model_row *stop)
{
    const size_t first = px_row_start(data, row);
    target to = {*data, first, first, px_row_start(data, row + 1)};
    bool valid = true;
    for (; valid && from < stop; from++) {
        switch (data->storage) {
        case PX_BYTES: valid = parse_list(from->value, PX_BYTES, &to); break;
        case PX_FLOATS: valid = parse_list(from->value, PX_FLOATS, &to); break;
        case PX_DOUBLES: valid = parse_list(from->value, PX_DOUBLES, &to); break;
        case PX_SPARSE: valid = parse_list(from->value, PX_SPARSE, &to); break;
        }
    }
    return valid && to.at == to.end;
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
    const size_t count = px_value_count(data);
    if (!px_reserve(&data->values, &data->value_capacity, count * px_storage_size(data->storage),
                    1) ||
        (data->starts && !PX_RESERVE(data->indices, data->index_capacity, count)))
        return px_fail_memory(error);
    px_prefer_huge_pages(data->values, count * px_storage_size(data->storage));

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
