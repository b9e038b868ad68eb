#include "learn/model_file.h"

#include "base/pages.h"
#include "base/threads.h"
#include "table/number.h"
#include "table/reader.h"
#include "table/scan.h"
#include "table/spool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 3, HEAD_SIZE = 1 << 12, BLOCK_SIZE = 1 << 20, BYTES_PER_THREAD = 1 << 17 };

#define AGAIN "; use the file as it was written, or train again"

static bool refuse_cut(const px_model_file *file, px_error *error)
{
    return px_fail(error, "%s: the model is cut short: its last row is not the checksum" AGAIN,
                   file->name);
}

static bool refuse_changed(const px_model_file *file, px_error *error)
{
    return px_fail(error, "%s: the model has been edited: it does not match its checksum" AGAIN,
                   file->name);
}

/* Gives the separator if the line is a model's header, however that is quoted; or else 0. */
static char header_separator(px_span line)
{
    char bare[sizeof "part,name,value"] = "";
    size_t length = 0;
    for (size_t i = 0; i < line.length && length < sizeof bare; i++)
        if (line.bytes[i] != '"' && line.bytes[i] != ' ')
            bare[length++] = line.bytes[i];
    const char separator = bare[strlen("part")];
    char expected[sizeof bare];
    snprintf(expected, sizeof expected, "part%cname%cvalue", separator, separator);
    return (char)(px_span_is((px_span){bare, length}, expected) && strchr(",;\t", separator)
                      ? separator
                      : 0);
}

static bool has_kind_row(px_span head)
{
    while (head.length > 0)
        if (px_span_starts(px_span_take_line(&head), "model,kind,"))
            return true;
    return false;
}

/* pandas and R put a column without a name in front. */
static bool has_row_labels(px_span line)
{
    if (px_span_starts(line, "\"\""))
        line = px_span_after(line, 2);
    return line.length > 0 && header_separator(px_span_after(line, 1));
}

static bool refuse_stranger(const px_model_file *file, px_span line, px_error *error)
{
    if (!px_check_upstream(line, error))
        return px_fail_within(error, "%s: ", file->name);
    if (file->text.length == 0)
        return px_fail(error, "%s: empty, where a model was expected; did its trainer fail?",
                       file->name);
    if (strncmp(line.bytes, "part,name,value", line.length) == 0 &&
        line.length == file->text.length)
        return refuse_cut(file, error);
    if (has_row_labels(line) || has_kind_row(px_text_span(&file->text)))
        return px_fail(error,
                       "%s:1: the model has been edited: \"%s\" stands in place of "
                       "part,name,value" AGAIN,
                       file->name, px_excerpt_of(line).text);
    return px_fail(error,
                   "%s: not a model, which starts with part,name,value; give the model first, and "
                   "then the table",
                   file->name);
}

static bool read_rest(px_source *source, px_text *text, px_error *error)
{
    if (!source->ended && source->size > source->position)
        px_prefer_huge_pages(px_text_room(text, source->size + BLOCK_SIZE), source->size);
    while (!source->ended)
        if (!px_source_read(source, text, 1, BLOCK_SIZE, error))
            return false;
    return true;
}

/* Looks at the first line before it takes in what may be a huge table. */
static bool read_text(px_model_file *file, const char *path, px_cluster *cluster, char *separator,
                      px_error *error)
{
    PX_AUTO(px_source) source = {0};
    if (!px_source_open_on_all(&source, path, cluster, error) ||
        !px_source_read(&source, &file->text, 1, HEAD_SIZE, error))
        return false;
    file->name = source.name;
    px_span head = px_text_span(&file->text);
    const px_span line = px_span_take_line(&head);
    file->is_libsvm = px_span_starts(line, "svm_type ");
    *separator = header_separator(line);
    if (!file->is_libsvm && !*separator)
        return refuse_stranger(file, line, error);
    return read_rest(&source, &file->text, error);
}

/* Of the scanner's "file:line: what is wrong; what to do", the advice is meant for data. */
static bool refuse_row(const px_model_file *file, const px_error *cause, px_error *error)
{
    const px_span message = px_span_of(cause->message);
    if (cause->lacks_memory || !px_span_starts(message, file->name)) {
        *error = *cause;
        return false;
    }
    const size_t place = strlen(file->name), kept = place + strcspn(cause->message + place, ";");
    return px_fail(error, "%.*s, so the model has been edited" AGAIN, (int)kept, cause->message);
}

/* Appends the rows of the text's next `length` bytes. */
static bool scan_block(px_model_file *file, px_scanner *scanner, size_t *done, size_t length,
                       px_error *error)
{
    px_rows rows = {.file = file->name, .text = file->text.bytes + *done, .width = WIDTH};
    px_error cause;
    if (!px_scan(scanner, &rows, length, &cause))
        return refuse_row(file, &cause, error);
    if (!PX_RESERVE(file->rows, file->row_capacity, file->row_count + rows.count))
        return px_fail_memory(error);
    for (size_t i = 0; i < rows.count; i++)
        file->rows[file->row_count++] = (px_model_row){
            px_rows_cell(&rows, i, 0), px_rows_cell(&rows, i, 1), px_rows_cell(&rows, i, 2)};
    *done += length;
    return true;
}

static bool scan_up_to(px_model_file *file, px_scanner *scanner, size_t *done, size_t end,
                       px_error *error)
{
    for (size_t size = BLOCK_SIZE; *done < end;) {
        const px_span block = {file->text.bytes + *done, px_min(size, end - *done)};
        const size_t length = block.length < size ? block.length : px_whole_rows(block);
        if (length == 0 && size >= PX_LONGEST_ROW)
            return refuse_changed(file, error);
        size = length == 0 ? 2 * size : BLOCK_SIZE;
        if (length > 0 && !scan_block(file, scanner, done, length, error))
            return false;
    }
    return true;
}

static bool is_row(const px_model_row *row, const char *part, const char *name)
{
    return px_span_is(row->part, part) && px_span_is(row->name, name);
}

/* A later format may end in another way, so this is looked at first. */
static bool check_format(const px_model_file *file, px_error *error)
{
    const px_model_row *rows = file->rows;
    double format;
    if (!is_row(&rows[0], "model", "kind") || !is_row(&rows[1], "model", "format") ||
        px_parse_number(rows[1].value, &format) != PX_NUMBER || format < PX_MODEL_FORMAT)
        return px_fail(error, "%s: not a model: its first rows are not model,kind and model,format",
                       file->name);
    return format == PX_MODEL_FORMAT ||
           px_fail(error,
                   "%s: the model has format %s, which is newer than this version's %d; upgrade "
                   "Pessimax, or train again",
                   file->name, px_numeral_of(format).text, PX_MODEL_FORMAT);
}

static px_span last_line(px_span text)
{
    while (text.length > 0 && (px_is_line_end(text.bytes[text.length - 1]) ||
                               px_is_blank(text.bytes[text.length - 1])))
        text.length--;
    size_t start = text.length;
    while (start > 0 && !px_is_line_end(text.bytes[start - 1]))
        start--;
    return px_span_after(text, start);
}

/* The last line is scanned apart, since a fault there shows a cut and not an edit. */
static bool scan_rows(px_model_file *file, char separator, px_error *error)
{
    static const size_t places[WIDTH] = {0, 1, 2};
    PX_AUTO(px_scanner) scanner = {
        .delimiter = separator, .width = WIDTH, .places = places, .line = 2};
    px_span rest = px_text_span(&file->text);
    const px_span last = last_line(rest);
    if (!px_check_upstream(last, error))
        return px_fail_within(error, "%s: ", file->name);
    px_span_take_line(&rest);
    size_t done = file->text.length - rest.length;
    while (file->row_count < 2) {
        if (px_span_take_line(&rest).bytes >= last.bytes)
            return refuse_cut(file, error);
        if (!scan_up_to(file, &scanner, &done, file->text.length - rest.length, error))
            return false;
    }
    return check_format(file, error) &&
           scan_up_to(file, &scanner, &done, (size_t)(last.bytes - file->text.bytes), error) &&
           (scan_up_to(file, &scanner, &done, file->text.length, error) ||
            (!error->lacks_memory && refuse_cut(file, error)));
}

static bool sum_rows(const px_model_file *file, px_checksum *checksum, px_error *error)
{
    const size_t parts = px_part_count(file->text.length, BYTES_PER_THREAD);
    PX_AUTO(px_arena) scratch = {0};
    px_checksum *sums = PX_NEW(&scratch, px_checksum, parts);
    if (!px_arena_check(&scratch, error))
        return false;
#pragma omp parallel for if (parts > 1)
    for (size_t i = 0; i < parts; i++) {
        px_checksum sum = {0};
        const size_t end = px_part_start(file->row_count, parts, i + 1);
        for (size_t row = px_part_start(file->row_count, parts, i); row < end; row++)
            px_checksum_add(&sum, &file->rows[row]);
        sums[i] = sum;
    }
    for (size_t i = 0; i < parts; i++)
        px_checksum_join(checksum, sums[i]);
    return true;
}

static bool has_end(const px_model_file *file)
{
    for (size_t row = 0; row < file->row_count; row++)
        if (is_row(&file->rows[row], "end", "checksum"))
            return true;
    return false;
}

static bool check_sum(px_model_file *file, px_error *error)
{
    const px_model_row *last = &file->rows[--file->row_count];
    if (!is_row(last, "end", "checksum") || last->value.length < PX_CHECKSUM_DIGITS)
        return has_end(file) ? refuse_changed(file, error) : refuse_cut(file, error);
    px_checksum checksum = {0};
    if (!sum_rows(file, &checksum, error))
        return false;
    char digits[PX_CHECKSUM_DIGITS + 1];
    snprintf(digits, sizeof digits, "%0*" PRIx64, PX_CHECKSUM_DIGITS, checksum.sum);
    return px_span_is(last->value, digits) || refuse_changed(file, error);
}

static bool find_parts(px_model_file *file, px_error *error)
{
    for (size_t row = 0; row < file->row_count; row++) {
        const px_span part = file->rows[row].part;
        if (row > 0 && px_span_equal(part, file->rows[row - 1].part))
            continue;
        const size_t known = file->parts.count;
        size_t number;
        if (!px_names_add(&file->parts, part, &number, error))
            return false;
        if (number < known)
            return px_fail(error, "%s: the model is malformed: its \"%s\" rows are not together",
                           file->name, px_excerpt_of(part).text);
        if (!PX_RESERVE(file->part_starts, file->part_capacity, number + 1))
            return px_fail_memory(error);
        file->part_starts[number] = row;
    }
    return true;
}

bool px_model_file_read(px_model_file *file, const char *path, px_cluster *cluster, px_error *error)
{
    char separator;
    return read_text(file, path, cluster, &separator, error) &&
           (file->is_libsvm || (scan_rows(file, separator, error) && check_sum(file, error) &&
                                find_parts(file, error)));
}

px_section px_model_section(const px_model_file *file, const char *part)
{
    const size_t number = px_names_find(&file->parts, px_span_of(part));
    if (number == PX_NONE)
        return (px_section){file->name, part, file->rows, 0};
    const size_t start = file->part_starts[number];
    const size_t end =
        number + 1 < file->parts.count ? file->part_starts[number + 1] : file->row_count;
    return (px_section){file->name, part, file->rows + start, end - start};
}

void px_model_file_free(px_model_file *file)
{
    px_text_free(&file->text);
    px_names_free(&file->parts);
    free(file->rows);
    free(file->part_starts);
}
