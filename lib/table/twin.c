#include "table/twin.h"

#include "cluster/collective.h"
#include "cluster/parcel.h"
#include "table/decimal.h"
#include "table/reader_state.h"

/* What a twin must know of the table. The columns' names follow. */
typedef struct {
    size_t width, source_column;
    bool has_names, is_sparse;
} outline;

/* And of a block. The places of its file's columns follow, and then its text. */
typedef struct {
    size_t files_opened, line, width;
    char delimiter, decimal_mark;
} setting;

static void describe(const px_reader *r, px_text *parcel)
{
    const outline o = {r->header.count, r->source_column, r->has_names, r->is_sparse};
    PX_PACK(parcel, &o, 1);
    for (size_t column = 0; column < o.width; column++)
        px_pack_span(parcel, px_span_of(px_header_name(&r->header, column)));
}

static bool resemble(px_reader *twin, px_span parcel, px_error *error)
{
    outline o;
    if (!PX_UNPACK(&parcel, &o, 1, error))
        return false;
    twin->source_column = o.source_column;
    twin->has_names = o.has_names;
    twin->is_sparse = o.is_sparse;
    for (size_t column = 0; column < o.width; column++) {
        px_span name;
        if (!px_unpack_span(&parcel, &name, error) || !px_header_add(&twin->header, name, error) ||
            !px_columns_add(&twin->places, column, error))
            return false;
    }
    twin->scanner.places = twin->places.items;
    return true;
}

px_reader *px_twin_open(const px_reader *reader, const char *const *paths, size_t count,
                        px_cluster *cluster, px_error *error)
{
    PX_AUTO(px_text) parcel = {0};
    if (px_is_first_rank(cluster))
        describe(reader, &parcel);
    if (!px_cluster_broadcast_text(cluster, 0, &parcel, error))
        return NULL;
    px_reader *twin = px_allocate(sizeof *twin, error);
    if (!twin)
        return NULL;
    twin->files = px_operands_of(paths, count);
    twin->header.file = px_source_name(twin->files.paths[0]);
    if (resemble(twin, px_text_span(&parcel), error))
        return twin;
    px_reader_free(twin);
    return NULL;
}

/* The next block of any file, which is empty at the end of the last. */
static bool find_text(px_reader *r, px_span *text, px_error *error)
{
    for (size_t length; px_reader_find_block(r, &length, error);) {
        *text = (px_span){r->pending.bytes, length};
        if (length > 0 || r->files_opened == r->files.count)
            return true;
        if (!px_reader_turn_to(r, r->files_opened, error))
            break;
    }
    return false;
}

static bool scan(px_reader *r, size_t length, px_rows *rows, px_error *error)
{
    *rows = (px_rows){.header = &r->header, .width = r->header.count};
    return px_reader_scan_block(r, rows, length, error);
}

bool px_reader_next_raw(px_reader *reader, px_raw_block *block, px_error *error)
{
    px_span text;
    block->packed.length = block->line_count = 0;
    if (!find_text(reader, &text, error))
        return false;
    if (text.length == 0)
        return true;
    const setting s = {reader->files_opened, reader->scanner.line, reader->scanner.width,
                       reader->scanner.delimiter, reader->decimal_mark};
    PX_PACK(&block->packed, &s, 1);
    PX_PACK(&block->packed, reader->places.items, s.width);
    px_text_add(&block->packed, text);
    if (!px_text_check(&block->packed, error))
        return false;
    const size_t line_ends = px_count_lines(text);
    block->line_count = line_ends + !px_is_line_end(text.bytes[text.length - 1]);
    block->is_last = reader->source.ended && reader->files_opened == reader->files.count;

    /* A block that may settle the decimal mark bears on all later ones, so it is split here too. */
    px_rows rows;
    if (!reader->is_sparse && !reader->decimal_mark && px_may_show_decimal_mark(text))
        return scan(reader, text.length, &rows, error);
    reader->scanner.line += line_ends;
    reader->delivered = text.length;
    return true;
}

/* Every column must get its cells: from the file, or as the file's name. */
static bool unpack_places(px_reader *twin, px_span *packed, size_t width, px_error *error)
{
    const size_t columns = twin->header.count;
    PX_AUTO(px_arena) scratch = {0};
    bool *is_filled = PX_NEW(&scratch, bool, columns);
    if (width == 0 || width > columns)
        return px_refuse_parcel(error);
    if (!px_arena_check(&scratch, error) || !PX_UNPACK(packed, twin->places.items, width, error))
        return false;
    for (size_t i = 0; i < width; i++) {
        if (twin->places.items[i] >= columns)
            return px_refuse_parcel(error);
        is_filled[twin->places.items[i]] = true;
    }
    for (size_t column = 0; column < columns; column++)
        if (!is_filled[column] && column != twin->source_column)
            return px_refuse_parcel(error);
    return true;
}

bool px_twin_scan(px_reader *twin, px_span packed, px_rows *rows, px_error *error)
{
    setting s;
    if (!PX_UNPACK(&packed, &s, 1, error) || !unpack_places(twin, &packed, s.width, error))
        return false;
    if (s.files_opened == 0 || s.files_opened > twin->files.count)
        return px_refuse_parcel(error);
    twin->files_opened = s.files_opened;
    twin->source =
        px_source_of(px_source_name(twin->files.paths[s.files_opened - 1]), (px_span){0});
    twin->scanner.line = s.line;
    twin->scanner.width = s.width;
    twin->scanner.delimiter = s.delimiter;
    twin->decimal_mark = s.decimal_mark;
    twin->pending.length = 0;
    px_text_add(&twin->pending, packed);
    return px_text_check(&twin->pending, error) && scan(twin, packed.length, rows, error);
}
