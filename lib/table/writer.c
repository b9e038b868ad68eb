#include "table/writer.h"

#include "base/threads.h"
#include "table/number.h"
#include "table/source.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS_PER_THREAD = 4096, CELLS_PER_WRITE = 1 << 16 };

struct px_column_origin {
    bool computed;
    size_t column;
    const px_names *texts; /* what the computed numbers stand for, or NULL */
};

static bool add_column(px_writer *writer, const char *name, struct px_column_origin origin,
                       px_error *error)
{
    if (!PX_RESERVE(writer->origins, writer->capacity, writer->header.count + 1))
        return px_fail_memory(error);
    writer->origins[writer->header.count] = origin;
    return px_header_add(&writer->header, px_span_of(name), error);
}

bool px_writer_pass(px_writer *writer, const px_header *input, size_t column, px_error *error)
{
    return add_column(writer, px_header_name(input, column),
                      (struct px_column_origin){.column = column}, error);
}

bool px_writer_pass_all(px_writer *writer, const px_header *input, px_error *error)
{
    for (size_t column = 0; column < input->count; column++)
        if (!px_writer_pass(writer, input, column, error))
            return false;
    return true;
}

bool px_writer_add_texts(px_writer *writer, const char *name, const px_names *texts,
                         px_error *error)
{
    const struct px_column_origin origin = {true, writer->computed++, texts};
    const size_t namesake = px_header_exact(&writer->header, name);
    if (namesake == PX_NONE || writer->origins[namesake].computed)
        return add_column(writer, name, origin, error);
    writer->origins[namesake] = origin;
    return true;
}

bool px_writer_add(px_writer *writer, const char *name, px_error *error)
{
    return px_writer_add_texts(writer, name, NULL, error);
}

static bool needs_quotes(px_span cell)
{
    for (size_t i = 0; i < cell.length; i++)
        if (cell.bytes[i] == ',' || cell.bytes[i] == '"' || px_is_line_end(cell.bytes[i]))
            return true;
    return px_span_trim(cell).length != cell.length;
}

/* What a reader would take for a comment, a blank line, or a row with another separator. */
static bool misleads_at_line_start(px_span cell, bool alone)
{
    if (cell.length == 0 || cell.bytes[0] == '#')
        return cell.length > 0 || alone;
    for (size_t i = 0; alone && i < cell.length; i++)
        if (strchr(";|\t ", cell.bytes[i]))
            return true;
    return false;
}

static bool looks_like_formula(px_span cell)
{
    double value;
    return cell.length > 0 && strchr("=+-@\t\r", cell.bytes[0]) &&
           px_parse_number(cell, &value) != PX_NUMBER;
}

/* The most bytes that format_text() makes of a cell, with the separator after it. */
static size_t text_room(size_t length)
{
    return 2 * length + 4;
}

PX_INLINE char *put_text(const px_writer *writer, char *to, px_span cell, bool quoted)
{
    if (quoted)
        *to++ = '"';
    if (writer->excel && looks_like_formula(cell))
        *to++ = '\'';
    if (!quoted)
        return mempcpy(to, cell.bytes, cell.length);
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.bytes[i] == '"')
            *to++ = '"';
        *to++ = cell.bytes[i];
    }
    *to++ = '"';
    return to;
}

PX_INLINE char *format_text(const px_writer *writer, char *to, px_span cell, size_t column,
                            bool plain)
{
    return put_text(writer, to, cell,
                    (!plain && needs_quotes(cell)) ||
                        (column == 0 && misleads_at_line_start(cell, writer->header.count == 1)));
}

void px_writer_format_cell(const px_writer *writer, px_span cell, px_text *text)
{
    char *to = px_text_room(text, text_room(cell.length));
    if (to)
        text->length += (size_t)(format_text(writer, to, cell, 1, false) - to);
}

PX_INLINE px_span text_of(const struct px_column_origin *origin, const px_rows *rows, size_t row,
                          const double *numbers)
{
    if (!origin->texts)
        return px_rows_cell(rows, row, origin->column);
    const double number = numbers[origin->column];
    return isnan(number) ? px_span_of("") : px_names_get(origin->texts, (size_t)number);
}

static void format_row(const px_writer *writer, px_text *text, const px_rows *rows, size_t row,
                       const double *numbers)
{
    const size_t width = writer->header.count;
    size_t room = 0;
    for (const struct px_column_origin *o = writer->origins; o < writer->origins + width; o++)
        room += o->computed && !o->texts ? PX_NUMBER_SIZE
                                         : text_room(text_of(o, rows, row, numbers).length);
    char *to = px_text_room(text, room);
    if (!to)
        return;
    for (size_t column = 0; column < width; column++) {
        const struct px_column_origin *o = &writer->origins[column];
        if (!o->computed || o->texts)
            to = format_text(writer, to, text_of(o, rows, row, numbers), column,
                             !o->texts && rows->plain);
        else if (!writer->omits_nan || !isnan(numbers[o->column]))
            to = px_format_number(to, numbers[o->column]);
        *to++ = column + 1 < width ? ',' : '\n';
    }
    text->length = (size_t)(to - text->bytes);
}

/* Whether a reader would misjudge the file, as by another separator that every row has. */
static bool misleads_as_header(const px_header *header)
{
    for (size_t column = 0; column < header->count; column++)
        if (strpbrk(px_header_name(header, column), ";|\t"))
            return true;
    return header->count > 0 && px_has_signature(px_span_of(px_header_name(header, 0)));
}

bool px_writer_finish(px_writer *writer, px_error *error)
{
    if (writer->header_written)
        return true;
    writer->header_written = true;
    PX_AUTO(px_text) text = {0};
    const bool quotes_all = misleads_as_header(&writer->header);
    px_text_put(&text, writer->excel ? "\ufeff" : "");
    for (size_t column = 0; column < writer->header.count; column++) {
        const px_span name = px_span_of(px_header_name(&writer->header, column));
        char *to = px_text_room(&text, text_room(name.length));
        if (!to)
            return px_fail_memory(error);
        to = quotes_all ? put_text(writer, to, name, true)
                        : format_text(writer, to, name, column, false);
        *to++ = column + 1 < writer->header.count ? ',' : '\n';
        text.length = (size_t)(to - text.bytes);
    }
    return px_output_write(writer->output, px_text_span(&text), error);
}

static bool emit(px_writer *writer, px_span lines, px_error *error)
{
    if (!writer->draft)
        return px_writer_finish(writer, error) && px_output_write(writer->output, lines, error);
    px_text_add(writer->draft, lines);
    return true;
}

static bool write_range(px_writer *writer, const px_rows *rows, const px_matrix *numbers,
                        size_t first, size_t count, px_error *error)
{
    const size_t repeats = rows && numbers ? numbers->rows / rows->count : 1;
    const size_t parts =
        px_min(px_part_count(count * writer->header.count, CELLS_PER_THREAD), writer->part_count);
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        px_text text = writer->parts[part]; /* a copy, off the other threads' cache lines */
        const size_t end = first + px_part_start(count, parts, part + 1);
        text.length = 0;
        for (size_t i = first + px_part_start(count, parts, part); i < end; i++)
            format_row(writer, &text, rows, i / repeats, numbers ? px_row(numbers, i) : NULL);
        writer->parts[part] = text;
    }
    for (size_t part = 0; part < parts; part++)
        if (!px_text_check(&writer->parts[part], error) ||
            !emit(writer, px_text_span(&writer->parts[part]), error))
            return false;
    return true;
}

bool px_writer_write(px_writer *writer, const px_rows *rows, const px_matrix *numbers,
                     px_error *error)
{
    const size_t count = numbers ? numbers->rows : rows->count;
    if (count == 0)
        return true;
    if (!writer->parts) {
        const size_t threads = px_part_count(CELLS_PER_WRITE, CELLS_PER_THREAD);
        writer->parts = px_allocate(threads * sizeof *writer->parts, error);
        if (!writer->parts)
            return false;
        writer->part_count = threads;
    }

    const size_t step = px_divide_up(CELLS_PER_WRITE, writer->header.count);
    for (size_t first = 0; first < count; first += step)
        if (!write_range(writer, rows, numbers, first, px_min(step, count - first), error))
            return false;
    return true;
}

void px_writer_free(px_writer *writer)
{
    for (size_t part = 0; part < writer->part_count; part++)
        px_text_free(&writer->parts[part]);
    free(writer->parts);
    free(writer->origins);
    px_header_free(&writer->header);
    *writer = (px_writer){0};
}
