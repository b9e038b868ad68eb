#include "table/reader_state.h"

#include "table/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Large enough to share among threads, small enough to stay in their caches. */
enum { BLOCK_SIZE = 1 << 20 };

static bool read_more(px_reader *r, px_error *error)
{
    return px_source_read(&r->source, &r->pending, r->scanner.line,
                          px_max(BLOCK_SIZE, r->pending.length), error);
}

static bool refuse_long_row(const px_reader *r, px_error *error)
{
    return px_fail(error, "%s:%zu: a row longer than %d MiB, or a quote that is never closed",
                   r->source.name, r->scanner.line, PX_LONGEST_ROW >> 20);
}

/* The pending text up to its last whole line. */
static px_span whole_lines(const px_reader *r)
{
    px_span text = px_text_span(&r->pending);
    if (r->source.ended)
        return text;
    text.length -= text.length > 0 && text.bytes[text.length - 1] == '\r';
    while (text.length > 0 && !px_is_line_end(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

/* Reads enough lines to judge the dialect by, after those that the user skips. */
static bool read_head(px_reader *r, px_error *error)
{
    for (;;) {
        if (!read_more(r, error))
            return false;
        const px_span lines = whole_lines(r);
        px_span rest = lines;
        for (; r->scanner.line <= r->options.overrides.skip && rest.length > 0; r->scanner.line++)
            if (!px_check_upstream(px_span_take_line(&rest), error))
                return px_fail_within(error, "%s:%zu: ", r->source.name, r->scanner.line);
        const size_t count = px_count_lines(rest);
        px_text_consume(&r->pending, lines.length - rest.length);
        if (r->source.ended || count >= PX_SAMPLE_ROWS)
            return true;
        if (r->pending.length >= PX_LONGEST_ROW)
            return count > 0 || refuse_long_row(r, error);
    }
}

static bool place_in_order(px_reader *r, size_t width, px_error *error)
{
    r->places.count = 0;
    for (size_t column = 0; column < width; column++)
        if (!px_columns_add(&r->places, column, error))
            return false;
    r->scanner.places = r->places.items;
    r->scanner.width = width;
    return true;
}

static bool number_columns(size_t width, px_header *header, px_error *error)
{
    for (size_t column = 0; column < width; column++) {
        char name[32];
        snprintf(name, sizeof name, "c%zu", column + 1);
        if (!px_header_add(header, px_span_of(name), error))
            return false;
    }
    return true;
}

static bool read_names(px_reader *r, const px_dialect *dialect, px_header *header, px_error *error)
{
    px_rows names = {.file = r->source.name,
                     .text = r->pending.bytes,
                     .width = dialect->width - dialect->header_lacks_label};
    if (!place_in_order(r, names.width, error) ||
        !px_scan(&r->scanner, &names, dialect->first_row.length, error))
        return false;
    r->delivered = dialect->first_row.length;

    bool ok = !dialect->header_lacks_label || px_header_add(header, px_span_of(""), error);
    for (size_t column = 0; ok && column < names.width; column++) {
        const px_span name = names.count > 0 ? px_rows_cell(&names, 0, column) : px_span_of("");
        ok = px_header_add(header, px_span_trim(name), error);
    }
    return ok || px_fail_within(error, "%s:%zu: ", r->source.name, dialect->line);
}

static bool open_source(px_reader *r, size_t file, px_error *error)
{
    px_source_free(&r->source);
    r->files_opened = file + 1;
    return px_operand_open(&r->files, file, &r->source, error);
}

/* Where rows are shared out, a file is noted once: by the rank in whose share it starts. */
static const px_monitor *monitor_of_file(const px_reader *r)
{
    if (r->files_noted == 0)
        return r->options.monitor;
    return r->has_share && r->files_opened > r->files_noted ? &r->notebook : NULL;
}

static bool read_table_header(px_reader *r, px_header *header, px_error *error)
{
    px_dialect dialect;
    if (!px_detect_dialect(whole_lines(r), r->source.name, r->scanner.line, &r->options.overrides,
                           monitor_of_file(r), &dialect, error))
        return false;
    if (dialect.width > PX_MOST_COLUMNS)
        return px_fail(error, "%s:%zu: more than %d columns", r->source.name, dialect.line,
                       PX_MOST_COLUMNS);

    px_text_consume(&r->pending, (size_t)(dialect.first_row.bytes - r->pending.bytes));
    r->scanner.line = dialect.line;
    r->scanner.delimiter = dialect.delimiter;
    r->decimal_mark = r->options.overrides.decimal_mark;
    if (!r->decimal_mark && dialect.delimiter == ',')
        r->decimal_mark = '.';
    r->has_names |= dialect.has_header && header == &r->header;
    return (dialect.has_header ? read_names(r, &dialect, header, error)
                               : number_columns(dialect.width, header, error)) &&
           place_in_order(r, dialect.width, error);
}

/* A later file may be all labels, which alone would not show that it is sparse. */
static bool read_header(px_reader *r, px_header *header, px_error *error)
{
    const px_overrides *given = &r->options.overrides;
    r->pending.length = r->delivered = 0;
    r->scanner.line = 1;
    header->file = r->source.name;
    if (!read_head(r, error))
        return false;
    if (r->options.accepts_sparse && !given->delimiter && !given->header) {
        if (px_span_starts(whole_lines(r), "svm_type "))
            return px_fail(error,
                           "%s: this is a LIBSVM model, not data; give it to model-apply "
                           "as the first operand",
                           r->source.name);
        const bool sparse = px_looks_sparse(whole_lines(r));
        if (sparse && !r->is_sparse && header != &r->header)
            return px_fail(error, "%s: a sparse file cannot be read together with the table %s",
                           r->source.name, r->header.file);
        r->is_sparse |= sparse;
    }
    if (!r->is_sparse)
        return read_table_header(r, header, error);
    if (r->pending.length == 0)
        return px_fail(error, "%s: no data", r->source.name);
    return px_header_add(header, px_span_of(PX_SPARSE_LABEL), error) && place_in_order(r, 1, error);
}

static bool refuse_mismatch(const px_header *has, size_t column, const px_header *lacks,
                            px_error *error)
{
    return px_fail(error,
                   "%s: no column \"%s\", which %s has; files that are read together need "
                   "the same columns",
                   lacks->file, px_column_excerpt(has, column).text, has->file);
}

/* The file's columns are matched with the table's by name. */
bool px_reader_turn_to(px_reader *reader, size_t file, px_error *error)
{
    px_reader *r = reader;
    PX_AUTO(px_header) header = {0};
    PX_AUTO(px_arena) scratch = {0};
    bool *matched = PX_NEW(&scratch, bool, r->header.count);
    if (!px_arena_check(&scratch, error) || !open_source(r, file, error) ||
        !read_header(r, &header, error))
        return false;
    for (size_t column = 0; column < header.count; column++) {
        const size_t place = px_header_lookup(&r->header, px_names_get(&header.names, column));
        if (place == PX_NONE || matched[place])
            return refuse_mismatch(&header, column, &r->header, error);
        matched[place] = true;
        r->places.items[column] = place;
    }
    for (size_t column = 0; column < r->file_width; column++)
        if (!matched[column] && column != r->source_column)
            return refuse_mismatch(&r->header, column, &header, error);
    return true;
}

static bool read_first_header(px_reader *r, px_error *error)
{
    if (!read_header(r, &r->header, error))
        return false;
    r->file_width = r->header.count;
    const char *name = r->options.source_column;
    r->source_column = name ? px_header_exact(&r->header, name) : PX_NONE;
    if (!name || r->source_column != PX_NONE)
        return true;
    r->source_column = r->header.count;
    return px_header_add(&r->header, px_span_of(name), error);
}

px_reader *px_reader_open(const char *const *paths, size_t count, const px_reader_options *options,
                          px_error *error)
{
    px_reader *reader = px_allocate(sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->options = *options;
    reader->files = px_operands_of(paths, count);
    reader->to.file = reader->files.count;
    if ((!options->cluster ||
         px_operands_measure(&reader->files, options->cluster, options->shares_rows, error)) &&
        open_source(reader, 0, error) && read_first_header(reader, error))
        return reader;
    px_reader_free(reader);
    return NULL;
}

px_reader *px_reader_open_text(const char *name, px_span text, const px_reader_options *options,
                               px_error *error)
{
    px_reader *reader = px_allocate(sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->options = *options;
    reader->source = px_source_of(name, text);
    reader->files = px_operands_of(&reader->source.name, 1);
    reader->files_opened = reader->to.file = 1;
    if (read_first_header(reader, error))
        return reader;
    px_reader_free(reader);
    return NULL;
}

bool px_reader_find_block(px_reader *r, size_t *length, px_error *error)
{
    px_text_consume(&r->pending, r->delivered);
    r->delivered = 0;
    for (bool enough = r->pending.length >= BLOCK_SIZE / 2;; enough = false) {
        if (!enough && !r->source.ended && !read_more(r, error))
            return false;
        *length = r->source.ended || r->is_sparse || !r->source.has_quotes
                      ? whole_lines(r).length
                      : px_whole_rows(px_text_span(&r->pending));
        if (*length > 0 || r->source.ended)
            return true;
        if (r->pending.length >= PX_LONGEST_ROW)
            return refuse_long_row(r, error);
    }
}

/* Beyond the cells' text come the file's name, which is stored once, and the slack. */
static bool finish_rows(px_reader *r, px_text *text, px_rows *rows, px_error *error)
{
    const px_span name = px_span_of(r->files.paths[r->files_opened - 1]);
    char *room = px_text_room(text, name.length + PX_CELL_SLACK);
    if (!room)
        return px_fail_memory(error);
    memset(mempcpy(room, name.bytes, name.length), 0, PX_CELL_SLACK);
    for (size_t row = 0; r->source_column != PX_NONE && row < rows->count; row++)
        rows->cells[row * rows->width + r->source_column] =
            (px_cell){(uint32_t)text->length, (uint32_t)name.length};
    rows->text = text->bytes;
    rows->plain &= r->source_column == PX_NONE;
    return true;
}

bool px_reader_scan_block(px_reader *r, px_rows *rows, size_t length, px_error *error)
{
    rows->file = r->source.name;
    rows->text = r->pending.bytes;
    r->delivered = length;
    if (r->is_sparse)
        return px_scan_sparse(&r->sparse, (px_span){rows->text, length}, &r->scanner.line, rows,
                              error) &&
               finish_rows(r, &r->sparse.labels, rows, error);
    if (!px_scan(&r->scanner, rows, length, error) || !finish_rows(r, &r->pending, rows, error))
        return false;
    if (!r->decimal_mark && !px_may_show_decimal_mark((px_span){rows->text, length}))
        return true;
    if (!r->decimal_mark)
        r->decimal_mark = px_find_decimal_mark(rows);
    if (!r->decimal_mark)
        return px_check_thousands_points(rows, error);
    return r->decimal_mark != ',' || px_replace_decimal_commas(rows, error);
}

static bool is_in_file_of(const px_reader *r, const px_bookmark *bookmark)
{
    return r->files_opened == bookmark->file + 1;
}

/* The blocks above a share are read only for as long as they may yet settle the decimal mark. */
static bool skip_to_share(px_reader *r, px_error *error)
{
    if (!is_in_file_of(r, &r->from) || r->from.offset <= r->source.position ||
        (!r->decimal_mark && r->from.has_fractions))
        return true;
    r->pending.length = r->delivered = 0;
    r->scanner.line = r->from.line;
    return px_source_seek(&r->source, r->from.offset, r->from.charset, error);
}

/* Blocks take no notice of a share's edges. */
static void trim_to_share(px_reader *r, px_rows *rows)
{
    size_t first = 0, end = rows->count;
    while (is_in_file_of(r, &r->to) && end > 0 && rows->lines[end - 1] >= r->to.line)
        end--;
    while (is_in_file_of(r, &r->from) && first < end && rows->lines[first] < r->from.line)
        first++;
    *rows = px_rows_slice(rows, first, end - first);
    r->withheld = first;
    r->row_count += rows->count;
}

bool px_reader_next(px_reader *reader, px_rows *rows, px_error *error)
{
    *rows = (px_rows){.header = &reader->header, .width = reader->header.count};
    const px_bookmark *to = &reader->to;
    if (reader->options.reports_progress &&
        !px_progress(reader->options.monitor, px_reader_progress(reader), "%zu rows",
                     reader->row_count))
        return px_fail(error, "%s: stopped before it had been read", reader->source.name);
    while (rows->count == 0 && !(is_in_file_of(reader, to) && reader->scanner.line >= to->line)) {
        size_t length;
        if (!skip_to_share(reader, error) || !px_reader_find_block(reader, &length, error))
            return false;
        if (length > 0) {
            if (!px_reader_scan_block(reader, rows, length, error))
                return false;
            trim_to_share(reader, rows);
        } else if (reader->files_opened == to->file + (to->line > 0)) {
            break;
        } else if (!px_reader_turn_to(reader, reader->files_opened, error)) {
            return false;
        }
    }
    return true;
}

const px_header *px_reader_header(const px_reader *reader)
{
    return &reader->header;
}

size_t px_reader_source_column(const px_reader *reader)
{
    return reader->source_column;
}

bool px_reader_has_names(const px_reader *reader)
{
    return reader->has_names;
}

bool px_reader_is_sparse(const px_reader *reader)
{
    return reader->is_sparse;
}

const px_sparse_row *px_reader_sparse_rows(const px_reader *reader)
{
    return reader->sparse.rows ? reader->sparse.rows + reader->withheld : NULL;
}

size_t px_reader_row_count(const px_reader *reader)
{
    return reader->row_count;
}

static double part_of_share(const px_reader *r)
{
    const size_t *starts = r->files.starts, begin = starts[r->from.file] + r->from.offset;
    const size_t end = starts[r->to.file] + r->to.offset;
    const size_t now =
        r->files_opened > r->from.file ? starts[r->files_opened - 1] + r->source.position : begin;
    return px_max(now, begin) >= end ? 1
                                     : (double)(px_max(now, begin) - begin) / (double)(end - begin);
}

double px_reader_progress(const px_reader *reader)
{
    if (reader->has_share)
        return part_of_share(reader);
    if (reader->source.size == 0)
        return NAN;
    const double of_file = (double)reader->source.position / (double)reader->source.size;
    return ((double)reader->files_opened - 1 + of_file) / (double)reader->files.count;
}

void px_reader_free(px_reader *reader)
{
    if (!reader)
        return;
    px_header_free(&reader->header);
    px_source_free(&reader->source);
    px_scanner_free(&reader->scanner);
    px_sparse_scanner_free(&reader->sparse);
    px_columns_free(&reader->places);
    px_text_free(&reader->pending);
    px_text_free(&reader->notes);
    px_operands_free(&reader->files);
    free(reader);
}
