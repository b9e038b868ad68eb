#include "learn/data/match.h"

#include "table/number.h"

#include <stdio.h>

static size_t input_count(const px_encoding *encoding)
{
    return encoding->input_names.count > 0 ? encoding->input_names.count : encoding->feature_count;
}

static bool match_by_position(const px_encoding *encoding, const px_reader *reader,
                              px_columns *columns, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    const size_t given = header->count - (px_reader_source_column(reader) != PX_NONE);
    const size_t count = input_count(encoding);
    const size_t width = encoding->input_names.count > 0 ? encoding->table_width : count;
    if (given != count && given != width) {
        char whole[64] = "";
        if (width != count)
            snprintf(whole, sizeof whole, ", or all %zu that it was trained on", width);
        return px_fail(error,
                       "%s: %zu column%s and no header, but the model needs its %zu feature "
                       "column%s%s; add a header that names them",
                       header->file, given, px_plural(given), count, px_plural(count), whole);
    }
    for (size_t i = 0; i < count; i++)
        if (!px_columns_add(columns, given == count ? i : encoding->inputs[i].position, error))
            return false;
    return true;
}

static bool match_by_name(const px_encoding *encoding, const px_header *header, px_columns *columns,
                          px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *taken = PX_NEW(&scratch, bool, header->count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0, column; i < input_count(encoding); i++) {
        const px_feature_name numbered = px_numbered_feature(encoding, i);
        const px_span name = encoding->input_names.count > 0
                                 ? px_names_get(&encoding->input_names, i)
                                 : px_span_of(numbered.text);
        if (!px_header_find(header, name, &column, error))
            return px_has_model_columns(header) && px_refuse_model(header, error);
        if (taken[column])
            return px_fail(error,
                           "%s: the column \"%s\" would stand for two of the model's features; "
                           "name each exactly",
                           header->file, px_excerpt_of(px_names_get(&header->names, column)).text);
        taken[column] = true;
        if (!px_columns_add(columns, column, error))
            return false;
    }
    return true;
}

bool px_match_columns(const px_encoding *encoding, const px_reader *reader, px_columns *columns,
                      px_error *error)
{
    const px_header *header = px_reader_header(reader);
    return px_reader_has_names(reader) ? match_by_name(encoding, header, columns, error)
                                       : match_by_position(encoding, reader, columns, error);
}

size_t px_index_named(px_span name)
{
    double index;
    if (!px_span_starts(name, "f") ||
        px_parse_number(px_span_after(name, 1), &index) != PX_NUMBER || index < 0 ||
        index > PX_LARGEST_SPARSE_INDEX)
        return PX_NONE;
    char plain[32];
    snprintf(plain, sizeof plain, "f%zu", (size_t)index);
    return px_span_is(name, plain) ? (size_t)index : PX_NONE;
}

bool px_match_indices(const px_encoding *encoding, const char *file, px_columns *indices,
                      px_error *error)
{
    for (size_t i = 0; i < encoding->input_names.count; i++) {
        const px_span name = px_names_get(&encoding->input_names, i);
        const size_t index = px_index_named(name);
        if (index == PX_NONE || encoding->inputs[i].categories.count > 0)
            return px_fail(error,
                           "%s: a sparse file has only the numbers f1, f2, ..., but the model "
                           "needs the column \"%s\"; give it a table",
                           file, px_excerpt_of(name).text);
        if (!px_columns_add(indices, index, error))
            return false;
    }
    return true;
}
