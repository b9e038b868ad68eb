#include "learn/foreign.h"

static bool has_feature(const px_header *header, const px_encoding *encoding, size_t feature)
{
    const px_feature_name name = px_numbered_feature(encoding, feature);
    return px_header_lookup(header, px_span_of(name.text)) != PX_NONE;
}

static bool list_candidates(const px_reader *reader, size_t target, const px_header *results,
                            px_columns *columns, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    for (size_t column = 0; column < header->count; column++) {
        const char *name = px_header_name(header, column);
        if (px_column_is_named(header, column) && column != target &&
            column != px_reader_source_column(reader) &&
            px_header_exact(results, name) == PX_NONE && !px_columns_add(columns, column, error))
            return false;
    }
    return true;
}

static bool adopt_in_order(px_encoding *encoding, const px_reader *reader, const px_header *results,
                           const px_monitor *monitor, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    const size_t count = encoding->feature_count, first = !encoding->zero_based;
    const size_t target = px_header_lookup(header, px_names_get(&encoding->targets, 0));
    PX_AUTO(px_columns) columns = {0};
    if (!list_candidates(reader, target, results, &columns, error))
        return false;
    if (columns.count != count && (columns.count != count + 1 || target != PX_NONE))
        return px_fail(
            error, "%s: %zu column%s, but the model has %zu feature%s; name them f%zu, f%zu, ...",
            header->file, columns.count, px_plural(columns.count), count, px_plural(count), first,
            first + 1);

    px_names *names = &encoding->input_names;
    encoding->inputs = px_allocate(count * sizeof *encoding->inputs, error);
    if (!encoding->inputs)
        return false;
    for (size_t i = 0, number; i < count; i++)
        if (!px_names_add(names, px_names_get(&header->names, columns.items[i]), &number, error))
            return false;
    px_tell(monitor, PX_NOTE, "%s: taking the columns \"%s\" to \"%s\" as the model's f%zu to f%zu",
            header->file, px_excerpt_of(px_names_get(names, 0)).text,
            px_excerpt_of(px_names_get(names, count - 1)).text, first, first + count - 1);
    return true;
}

bool px_adopt_columns(px_encoding *encoding, const px_reader *reader, const px_header *results,
                      const px_monitor *monitor, px_error *error)
{
    const px_header *header = px_reader_header(reader);
    if (px_reader_is_sparse(reader) || !px_reader_has_names(reader))
        return true;
    if (!has_feature(header, encoding, 0))
        return adopt_in_order(encoding, reader, results, monitor, error);
    /* The model leaves out last features that were always 0, but they count in a distance. */
    while (has_feature(header, encoding, encoding->feature_count))
        encoding->feature_count++;
    return true;
}
