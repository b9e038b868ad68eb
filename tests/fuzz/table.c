/* A table; then letters that stand for options; then a second table, to be read with the first. */
#include "fuzz.h"
#include "learn/data/dataset.h"
#include "table/number.h"
#include "table/scan.h"
#include "table/short_number.h"
#include "table/writer.h"

#include <stdlib.h>

enum { WIDEST_SCAN = 80 };

static px_reader_options options_of(px_span letters)
{
    px_reader_options options = {.monitor = &proofreader};
    px_overrides *o = &options.overrides;
    for (size_t i = 0; i < letters.length; i++) {
        const char letter = letters.bytes[i];
        if (letter && strchr(",;|\t ", letter))
            o->delimiter = letter;
        if (letter == 'c' || letter == 'p')
            o->decimal_mark = letter == 'c' ? ',' : '.';
        if (letter == 'h' || letter == 'n')
            o->no_header = !(o->header = letter == 'h');
        if (letter == 'f')
            options.source_column = "file";
        o->skip += letter == 's';
    }
    return options;
}

static void describe_cell(px_text *description, px_span cell)
{
    px_text_put(description, "<");
    px_text_add(description, cell);
    px_text_put(description, ">");
}

static void describe_rows(px_text *description, const px_rows *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t column = 0; column < rows->width; column++)
            describe_cell(description, px_rows_cell(rows, row, column));
        px_text_put(description, "\n");
    }
}

static void describe_scan(px_text *description, px_span text, char delimiter, bool libcsv_only)
{
    size_t places[WIDEST_SCAN];
    px_span rest = text;
    const size_t width =
        px_min(WIDEST_SCAN, px_count_byte(px_span_take_line(&rest), delimiter) + 1);
    for (size_t column = 0; column < width; column++)
        places[column] = column;
    PX_AUTO(px_scanner) scanner = {.delimiter = delimiter,
                                   .width = width,
                                   .places = places,
                                   .line = 1,
                                   .libcsv_only = libcsv_only};
    px_rows rows = {.file = "text", .text = copy_exactly(text), .width = width};
    if (accepted(px_scan(&scanner, &rows, text.length, &failure))) {
        describe_rows(description, &rows);
        px_text_add(description, (px_span){(char *)rows.lines, rows.count * sizeof *rows.lines});
    } else {
        px_text_put(description, failure.message);
    }
    free(rows.text);
}

static void check_scan(px_span text, char delimiter)
{
    PX_AUTO(px_text) direct = {0}, libcsv = {0};
    if (memchr(text.bytes, '"', text.length))
        return;
    describe_scan(&direct, text, delimiter, false);
    describe_scan(&libcsv, text, delimiter, true);
    expect_same_text(&direct, &libcsv);
}

/* The fast paths against the full parser, and that against the C library. */
static void check_number(px_span cell)
{
    char text[1024], *end;
    double value, other;
    const px_reading reading = px_parse_number(cell, &value);
    if (px_parse_short_number(cell, &other))
        EXPECT(reading == PX_NUMBER && other == value, "%s is read as %a", px_excerpt_of(cell).text,
               other);
    if (reading == PX_NUMBER) {
        const px_span written = {text, (size_t)(px_format_number(text, value) - text)};
        EXPECT(px_parse_number(written, &other) == PX_NUMBER && other == value,
               "%a comes back as %a", value, other);
    }
    if (cell.length == 0 || cell.length >= sizeof text)
        return;
    *(char *)mempcpy(text, cell.bytes, cell.length) = '\0';
    if (strspn(text, "0123456789+-.eE") < cell.length)
        return;
    other = strtod(text, &end);
    const px_reading expected = *end ? PX_WORD : isinf(other) ? PX_OVERFLOW : PX_NUMBER;
    EXPECT(reading == expected && (reading != PX_NUMBER || value == other),
           "%s is read as %a, of kind %d", text, value, reading);
}

/* Gives the table's cells, and the table as a tool would write it. */
static bool copy_table(px_reader *reader, px_text *description, px_text *copy)
{
    px_output output = {.text = copy};
    PX_AUTO(px_writer) writer = {.output = &output};
    const px_header *header = px_reader_header(reader);
    MUST(px_writer_pass_all(&writer, header, &failure));
    for (size_t column = 0; column < header->count; column++)
        describe_cell(description, px_span_of(px_header_name(header, column)));
    for (px_rows rows; accepted(px_reader_next(reader, &rows, &failure));) {
        if (rows.count == 0)
            return px_writer_finish(&writer, &failure);
        describe_rows(description, &rows);
        MUST(px_writer_write(&writer, &rows, NULL, &failure));
        for (size_t i = 0; i < rows.count * rows.width; i++)
            check_number(px_rows_cell(&rows, 0, i));
    }
    return false;
}

/* What one tool writes, the next must read as the same cells, and without being told how. */
static bool check_round_trip(px_reader *reader)
{
    PX_AUTO(px_text) cells = {0}, copy = {0}, cells_again = {0}, copy_again = {0};
    if (!copy_table(reader, &cells, &copy))
        return false;
    /* Excel's line that names the separator counts even in quotes. */
    if (strncasecmp(px_header_name(px_reader_header(reader), 0), "sep=", strlen("sep=")) == 0)
        return true;
    const px_reader_options options = {.overrides.header = true};
    PX_AUTO_POINTER(px_reader) next =
        px_reader_open_text("copy", px_text_span(&copy), &options, &failure);
    EXPECT(next && copy_table(next, &cells_again, &copy_again), "%s, in\n%.*s", failure.message,
           (int)copy.length, copy.bytes);
    expect_same_text(&cells_again, &cells);
    return true;
}

static void check_data_set(px_reader *reader, px_span letters)
{
    const px_data_choice choice = {
        .targets = memchr(letters.bytes, 'u', letters.length) ? PX_NO_TARGET : PX_ONE_TARGET,
        .task = PX_BY_DEFAULT,
        .scale = PX_BY_DEFAULT,
        .usual_scale = PX_SCALE_STANDARD,
        .missing = (px_missing)(px_count_byte(letters, 'm') % (PX_MISSING_IMPUTED + 1))};
    PX_AUTO(px_dataset) dataset = {0};
    if (!accepted(px_dataset_read(&dataset, reader, &choice, &proofreader, &failure) &&
                  px_dataset_prepare(&dataset, &choice, &failure)))
        return;
    const px_data *data = &dataset.data;
    EXPECT(data->rows > 0 && data->columns > 0, "an empty data set");
    for (size_t i = 0; data->storage != PX_SPARSE && i < data->rows * data->columns; i++)
        EXPECT(isfinite(px_load(data->values, data->storage, i)), "value %zu is not finite", i);
}

static px_reader *open_tables(px_span first, px_span second, const px_reader_options *options)
{
    static const char *const paths[] = {"first.csv", "second.csv"};
    if (second.length == 0)
        return px_reader_open_text(paths[0], first, options, &failure);
    write_file(paths[0], first);
    write_file(paths[1], second);
    return px_reader_open(paths, PX_LENGTH(paths), options, &failure);
}

void fuzz_table(px_span input)
{
    const px_span table = take_part(&input), letters = take_part(&input);
    const px_reader_options options = options_of(letters);
    check_scan(table, (char)(options.overrides.delimiter ? options.overrides.delimiter : ','));
    PX_AUTO_POINTER(px_reader) reader = open_tables(table, input, &options);
    if (!accepted(reader) || !check_round_trip(reader))
        return;
    PX_AUTO_POINTER(px_reader) again = open_tables(table, input, &options);
    MUST(again);
    check_data_set(again, letters);
}
