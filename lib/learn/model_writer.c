#include "learn/model_writer.h"

#include "base/threads.h"
#include "table/number.h"
#include "table/reader.h"

#include <inttypes.h>
#include <math.h>

enum {
    NUMBERS_PER_ROW = 900, /* so that a cell fits a spreadsheet's 32767 characters */
    NUMBERS_PER_THREAD = 1 << 13,
    NUMBERS_PER_WRITE = 1 << 18,
    BYTES_PER_WRITE = 1 << 20
};

static bool has_failed(px_model_writer *writer)
{
    if (writer->error.status == PX_OK && (writer->text.failed || writer->cells.failed))
        px_fail_memory(&writer->error);
    return writer->error.status != PX_OK;
}

static void flush(px_model_writer *writer)
{
    if (!has_failed(writer) &&
        px_output_write(writer->output, px_text_span(&writer->text), &writer->error))
        writer->text.length = 0;
}

static void put_cell(px_text *text, px_span cell)
{
    if (!memchr(cell.bytes, ',', cell.length) && !memchr(cell.bytes, '"', cell.length)) {
        px_text_add(text, cell);
        return;
    }
    px_text_put(text, "\"");
    for (px_span piece; px_span_split(&cell, '"', &piece);) {
        px_text_add(text, piece);
        px_text_put(text, cell.bytes ? "\"\"" : "\"");
    }
}

/* Starts a row, whose cells last until the next one is started. */
static px_model_row begin_row(px_model_writer *writer, const char *part, const char *name,
                              const char *text)
{
    writer->cells.length = 0;
    px_escape_name(&writer->cells, px_span_of(name));
    const size_t split = writer->cells.length;
    px_escape_name(&writer->cells, px_span_of(text));
    const px_span cells = px_text_span(&writer->cells);
    const px_model_row row = {px_span_of(part), {cells.bytes, split}, px_span_after(cells, split)};
    if (cells.length > PX_LONGEST_ROW / 4 && !has_failed(writer))
        px_error_set(&writer->error, PX_FAILED,
                     "a name is too long for a model; the limit is %d MiB",
                     PX_LONGEST_ROW / 4 >> 20);
    px_text_add(&writer->text, row.part);
    px_text_put(&writer->text, ",");
    put_cell(&writer->text, row.name);
    px_text_put(&writer->text, ",");
    return row;
}

static void end_row(px_model_writer *writer, const px_model_row *row)
{
    px_checksum_add(&writer->checksum, row);
    px_text_put(&writer->text, "\n");
    if (writer->output && writer->text.length >= BYTES_PER_WRITE)
        flush(writer);
}

void px_put_text(px_model_writer *writer, const char *part, const char *name, const char *text)
{
    if (has_failed(writer))
        return;
    const px_model_row row = begin_row(writer, part, name, text);
    put_cell(&writer->text, row.value);
    end_row(writer, &row);
}

/* Each number is followed by a space. Returns the end, or NULL for a number that is not finite. */
static char *format_number(char *to, double number)
{
    if (!isfinite(number))
        return NULL;
    to = number == 0 && signbit(number) ? mempcpy(to, "-0", 2) : px_format_number(to, number);
    *to = ' ';
    return to + 1;
}

/* Images hold millions of these, and a branch on their lengths would often be mispredicted. */
static char *format_bytes(char *to, const uint8_t *bytes, size_t count)
{
#define UNITS(lead)                                                                         \
    lead "0 ", lead "1 ", lead "2 ", lead "3 ", lead "4 ", lead "5 ", lead "6 ", lead "7 ", \
        lead "8 ", lead "9 "
#define TENS(lead)                                                                       \
    UNITS(lead "1"), UNITS(lead "2"), UNITS(lead "3"), UNITS(lead "4"), UNITS(lead "5"), \
        UNITS(lead "6"), UNITS(lead "7"), UNITS(lead "8"), UNITS(lead "9")
    static const char numerals[][8] = {UNITS(""), TENS(""),    UNITS("10"),
                                       TENS("1"), UNITS("20"), TENS("2")};
    for (size_t i = 0; i < count; i++) {
        const uint8_t byte = bytes[i];
        memcpy(to, numerals[byte], 4);
        to += 2 + (byte >= 10) + (byte >= 100);
    }
    return to;
}

/* Values of the data, counted from its very first. */
static char *format_values(char *to, const px_data *data, size_t first, size_t end)
{
    if (data->storage == PX_BYTES)
        return format_bytes(to, (const uint8_t *)data->values + first, end - first);
    for (size_t i = first; to && i < end; i++) {
        if (data->storage == PX_SPARSE) {
            to = px_format_number(to, data->indices[i] + 1.0);
            *to++ = ':';
        }
        to = format_number(to, px_load(data->values, data->storage, i));
    }
    return to;
}

static char *format_floats(char *to, const px_data *data, size_t first, size_t end)
{
    const float *numbers = data->values;
    for (size_t i = first; i < end; i++) {
        if (!isfinite(numbers[i]))
            return NULL;
        to = px_format_float(to, numbers[i]);
        *to++ = ' ';
    }
    return to;
}

typedef char *formatter(char *to, const px_data *data, size_t first, size_t end);

static void put_values(px_model_writer *writer, const char *part, const char *name,
                       formatter *format, const px_data *data, size_t first, size_t end)
{
    for (bool more = true; more && !has_failed(writer); more = first < end) {
        const size_t count = px_min(end - first, NUMBERS_PER_ROW);
        px_model_row row = begin_row(writer, part, name, "");
        char *start = px_text_room(&writer->text, 2 * count * PX_NUMBER_SIZE);
        if (!start)
            return;
        const char *stop = count > 0 ? format(start, data, first, first + count) : start + 1;
        if (!stop) {
            px_error_set(&writer->error, PX_FAILED,
                         "the model's row \"%s,%s\" has overflowed; scale the data", part,
                         px_excerpt_of(px_span_of(name)).text);
            return;
        }
        row.value = (px_span){start, (size_t)(stop - start) - 1};
        writer->text.length += row.value.length;
        end_row(writer, &row);
        first += count;
    }
}

void px_put_numbers(px_model_writer *writer, const char *part, const char *name,
                    const double *numbers, size_t count)
{
    const px_data view = {.storage = PX_DOUBLES, .values = (void *)numbers};
    put_values(writer, part, name, format_values, &view, 0, count);
}

void px_put_floats(px_model_writer *writer, const char *part, const char *name,
                   const float *numbers, size_t count)
{
    const px_data view = {.storage = PX_FLOATS, .values = (void *)numbers};
    put_values(writer, part, name, format_floats, &view, 0, count);
}

void px_put_number(px_model_writer *writer, const char *part, const char *name, double number)
{
    px_put_numbers(writer, part, name, &number, 1);
}

/* Each thread writes to a piece, which is a writer without an output. */
static void put_rows(px_model_writer *writer, px_model_writer *pieces, const char *part,
                     const px_data *data, size_t first, size_t count)
{
    const size_t numbers = px_row_start(data, first + count) - px_row_start(data, first);
    const size_t parts = px_part_count(numbers, NUMBERS_PER_THREAD);
#pragma omp parallel for if (parts > 1)
    for (size_t i = 0; i < parts; i++) {
        const size_t end = first + px_part_start(count, parts, i + 1);
        pieces[i].checksum = (px_checksum){0};
        for (size_t row = first + px_part_start(count, parts, i); row < end; row++)
            put_values(&pieces[i], part, px_numeral_of((double)row + 1).text, format_values, data,
                       px_row_start(data, row), px_row_start(data, row + 1));
    }
    flush(writer);
    for (px_model_writer *piece = pieces; piece < pieces + parts && !has_failed(writer); piece++) {
        px_checksum_join(&writer->checksum, piece->checksum);
        if (has_failed(piece))
            writer->error = piece->error;
        else if (px_output_write(writer->output, px_text_span(&piece->text), &writer->error))
            piece->text.length = 0;
    }
}

void px_put_data(px_model_writer *writer, const char *part, const px_data *data)
{
    px_put_number(writer, part, "rows", (double)data->rows);
    px_put_number(writer, part, "columns", (double)data->columns);
    px_put_text(writer, part, "storage", px_storage_names[data->storage]);

    PX_AUTO(px_arena) scratch = {0};
    px_model_writer *pieces = PX_NEW(&scratch, px_model_writer, px_thread_count());
    if (has_failed(writer) || !px_arena_check(&scratch, &writer->error))
        return;
    for (size_t first = 0, end = 0; first < data->rows && !has_failed(writer); first = end) {
        const size_t limit = px_row_start(data, first) + NUMBERS_PER_WRITE;
        while (end < data->rows && px_row_start(data, end) < limit)
            end++;
        put_rows(writer, pieces, part, data, first, end - first);
    }
    for (size_t i = 0; i < px_thread_count(); i++)
        px_model_writer_free(&pieces[i]);
}

void px_model_begin(px_model_writer *writer, const char *kind)
{
    px_text_put(&writer->text, "part,name,value\n");
    px_put_text(writer, "model", "kind", kind);
    px_put_number(writer, "model", "format", PX_MODEL_FORMAT);
}

bool px_model_end(px_model_writer *writer, px_error *error)
{
    px_text_format(&writer->text, "end,checksum,%0*" PRIx64 "\n", PX_CHECKSUM_DIGITS,
                   writer->checksum.sum);
    flush(writer);
    if (!has_failed(writer))
        return true;
    *error = writer->error;
    return false;
}

void px_model_writer_free(px_model_writer *writer)
{
    px_text_free(&writer->text);
    px_text_free(&writer->cells);
}
