#include "mcou/simulator/reply.h"

#include "table/number.h"
#include "table/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 64, LAST_LINES = 3, LAST_BYTES = 300 };
enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

/* Fortran writes 1.0D+03, and 1.0+103 where the exponent leaves no room for a letter. */
static bool parse_fortran(px_span text, double *value)
{
    char copy[LONGEST_NUMBER + 2];
    if (text.length == 0 || text.length > LONGEST_NUMBER)
        return false;
    size_t mantissa = 1;
    while (mantissa < text.length &&
           (px_is_digit(text.bytes[mantissa]) || text.bytes[mantissa] == '.'))
        mantissa++;
    px_span exponent = px_span_after(text, mantissa);
    if (px_span_starts(exponent, "D") || px_span_starts(exponent, "d"))
        exponent = px_span_after(exponent, 1);
    else if (exponent.length != strlen("+103") || !memchr(text.bytes, '.', mantissa))
        return false;
    snprintf(copy, sizeof copy, "%.*se%.*s", (int)mantissa, text.bytes, (int)exponent.length,
             exponent.bytes);
    return px_parse_number(px_span_of(copy), value) == PX_NUMBER;
}

static bool parse_value(px_span text, double *value, px_error *why)
{
    return px_parse_number(text, value) <= PX_MISSING || parse_fortran(px_span_trim(text), value) ||
           px_fail(why, "\"%s\" is not a number", px_excerpt_of(text).text);
}

/* A name in another case will do, unless it belongs to another column. */
static bool is_taken(const px_command *command, px_span name)
{
    const px_simulation *simulation = command->simulation;
    for (size_t i = 0; i < simulation->output_count; i++)
        if (px_span_is(name, simulation->outputs[i]))
            return true;
    return px_names_find(&command->inputs, name) != PX_NONE;
}

/* Notes the line's value for each output that it names, in `exact` or else in `loose`. */
static void note_line(const px_command *command, px_span line, px_span *exact, px_span *loose)
{
    const px_simulation *simulation = command->simulation;
    px_span name;
    if (!px_span_split(&line, '=', &name) || !line.bytes)
        return;
    name = px_span_trim(name);
    for (size_t i = 0; i < simulation->output_count; i++) {
        const px_span wanted = px_span_of(simulation->outputs[i]);
        if (px_span_equal(name, wanted))
            exact[i] = line;
        else if (px_span_equal_caseless(name, wanted) && !is_taken(command, name))
            loose[i] = line;
    }
}

static bool read_lines(const px_command *command, px_span text, double *outputs, px_error *why)
{
    const px_simulation *simulation = command->simulation;
    PX_AUTO(px_arena) scratch = {0};
    px_span *exact = PX_NEW(&scratch, px_span, simulation->output_count);
    px_span *loose = PX_NEW(&scratch, px_span, simulation->output_count);
    if (!px_arena_check(&scratch, why))
        return false;
    while (text.length > 0)
        note_line(command, px_span_take_line(&text), exact, loose);
    for (size_t i = 0; i < simulation->output_count; i++) {
        const px_span value = exact[i].bytes ? exact[i] : loose[i];
        if (!value.bytes)
            return px_fail(why, "it printed no line \"%s=...\"", simulation->outputs[i]);
        if (!parse_value(px_span_trim(value), &outputs[i], why))
            return px_fail_within(why, "%s: ", simulation->outputs[i]);
    }
    return true;
}

static bool find_output(const px_command *command, const px_header *header, const char *name,
                        size_t *column, px_error *why)
{
    PX_AUTO(px_text) predicted = {0};
    px_text_format(&predicted, "predicted_%s", name);
    if (!px_text_check(&predicted, why))
        return false;
    *column = px_header_exact(header, name);
    if (*column == PX_NONE)
        *column = px_header_exact(header, predicted.bytes);
    if (*column != PX_NONE)
        return true;
    return px_header_find(header, px_span_of(name), column, why) &&
           (!is_taken(command, px_span_of(px_header_name(header, *column))) ||
            px_fail(why, "%s: no column \"%s\"", header->file, name));
}

/* What a 1 in the last digit of a number is worth. */
static double last_unit(px_span number)
{
    char text[LONGEST_NUMBER + 1];
    snprintf(text, sizeof text, "%.*s", (int)px_min(number.length, LONGEST_NUMBER), number.bytes);
    const char *point = strchr(text, '.'), *exponent = strpbrk(text, "eEdD");
    const double decimals = point ? (double)strspn(point + 1, "0123456789") : 0;
    return pow(10, (exponent ? (double)strtol(exponent + 1, NULL, 10) : 0) - decimals);
}

/* An echo may be rounded, and may have been through single precision or a careless parser. */
static bool is_echo(px_span cell, double sent, px_error *why)
{
    double echoed;
    if (!parse_value(cell, &echoed, why))
        return false;
    if (echoed == sent)
        return true;
    const double tolerance = last_unit(cell) / 2 + 1e-13 * fabs(echoed);
    return fabs(echoed - sent) <= tolerance || fabs(echoed - (float)sent) <= tolerance ||
           px_fail(why,
                   "%s, where the case has %s; a filter must keep its rows in order and their "
                   "inputs unchanged",
                   px_excerpt_of(cell).text, px_numeral_of(sent).text);
}

/* `columns` holds those of the inputs, or PX_NONE, and then those of the outputs. */
static bool read_rows(const px_rows *rows, const size_t *columns, const px_matrix *cases,
                      const px_matrix *outputs, px_error *why)
{
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t i = 0; i < cases->columns + outputs->columns; i++) {
            if (columns[i] == PX_NONE)
                continue;
            const px_span cell = px_rows_cell(rows, row, columns[i]);
            if (!(i < cases->columns
                      ? is_echo(cell, px_row(cases, row)[i], why)
                      : parse_value(cell, &px_row(outputs, row)[i - cases->columns], why)))
                return px_rows_blame(rows, row, columns[i], why);
        }
    }
    return true;
}

static bool find_columns(const px_command *command, const px_header *header, size_t *columns,
                         px_error *why)
{
    const px_simulation *simulation = command->simulation;
    for (size_t i = 0; i < simulation->input_count; i++)
        *columns++ = px_header_exact(header, simulation->inputs[i]);
    for (size_t i = 0; i < simulation->output_count; i++)
        if (!find_output(command, header, simulation->outputs[i], columns++, why))
            return false;
    return true;
}

static bool read_table(const px_command *command, px_span text, const px_matrix *cases,
                       const px_matrix *outputs, px_error *why)
{
    const px_reader_options options = {.overrides.header = true};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open_text("its output", text, &options, why);
    PX_AUTO(px_arena) scratch = {0};
    size_t *columns = PX_NEW(&scratch, size_t, cases->columns + outputs->columns);
    if (!reader || !px_arena_check(&scratch, why) ||
        !find_columns(command, px_reader_header(reader), columns, why))
        return false;

    size_t count = 0;
    for (px_rows rows;; count += rows.count) {
        if (!px_reader_next(reader, &rows, why))
            return false;
        if (rows.count == 0)
            break;
        if (count + rows.count > cases->rows)
            continue;
        const px_matrix sent = px_matrix_view(cases, count, rows.count);
        const px_matrix results = px_matrix_view(outputs, count, rows.count);
        if (!read_rows(&rows, columns, &sent, &results, why))
            return false;
    }
    return count == cases->rows || px_fail(why, "it wrote %zu row%s for %zu case%s", count,
                                           px_plural(count), cases->rows, px_plural(cases->rows));
}

static px_case_status judge_ending(const px_command *command, const px_shell *shell, px_error *why)
{
    switch (shell->ending) {
    case PX_TIMED_OUT:
        px_error_set(why, PX_FAILED, "it took more than %s s",
                     px_numeral_of(command->simulation->options->timeout).text);
        return PX_CASE_TIMEOUT;
    case PX_FLOODED: px_error_set(why, PX_FAILED, "it wrote too much"); return PX_CASE_FLOOD;
    case PX_SIGNALLED:
        px_error_set(why, PX_FAILED, "signal %d (%s)", shell->code, strsignal(shell->code));
        return PX_CASE_CRASHED;
    default:
        px_error_set(why, PX_FAILED, "exit status %d", shell->code);
        return shell->code == 0 ? PX_CASE_OK : PX_CASE_CRASHED;
    }
}

static px_case_status read_outputs(const px_command *command, const px_shell *shell,
                                   const px_matrix *cases, const px_matrix *outputs, px_error *why)
{
    const px_case_status status = judge_ending(command, shell, why);
    const px_span text = px_text_span(&shell->output);
    if (status == PX_CASE_OK &&
        (command->simulation->options->filter ? read_table(command, text, cases, outputs, why)
                                              : read_lines(command, text, outputs->values, why)))
        return PX_CASE_OK;
    for (size_t i = 0; i < outputs->rows * outputs->columns; i++)
        outputs->values[i] = NAN;
    return status == PX_CASE_OK ? PX_CASE_GARBLED : status;
}

static px_span last_lines(px_span text)
{
    while (text.length > 0 && isspace((unsigned char)text.bytes[text.length - 1]))
        text.length--;
    size_t start = text.length;
    for (size_t lines = 0; start > 0 && text.length - start < LAST_BYTES; start--)
        if (text.bytes[start - 1] == '\n' && ++lines == LAST_LINES)
            break;
    return px_span_after(text, start);
}

/* Like px_excerpt_of(), but of any length. */
static void add_printable(px_text *words, px_span line)
{
    while (line.length > 0) {
        uint32_t character;
        const size_t length = px_max(1, px_utf8_decode(line, &character));
        px_text_put(words, px_excerpt_of((px_span){line.bytes, length}).text);
        line = px_span_after(line, length);
    }
}

static void take_last_words(const px_shell *shell, px_error *last_words)
{
    px_span text = last_lines(px_text_span(&shell->errors));
    if (text.length == 0)
        text = last_lines(px_text_span(&shell->output));
    PX_AUTO(px_text) words = {0};
    while (text.length > 0) {
        const px_span line = px_span_trim(px_span_take_line(&text));
        px_text_repeat(&words, " | ", words.length > 0 && line.length > 0);
        add_printable(&words, line);
    }
    px_error_set(last_words, PX_FAILED, "%.*s", (int)words.length, px_text_span(&words).bytes);
}

static bool has_nan(const px_matrix *outputs)
{
    for (size_t i = 0; i < outputs->rows * outputs->columns; i++)
        if (isnan(outputs->values[i]))
            return true;
    return false;
}

bool px_read_reply(const px_command *command, const px_shell *shell, const px_matrix *cases,
                   const px_matrix *outputs, px_reply *reply, px_error *error)
{
    *reply = (px_reply){.cannot_run = shell->ending == PX_EXITED &&
                                      (shell->code == NOT_EXECUTABLE || shell->code == NOT_FOUND),
                        .seconds = shell->seconds};
    reply->status = read_outputs(command, shell, cases, outputs, &reply->fault);
    if (reply->status == PX_CASE_OK)
        reply->fault.message[0] = '\0';
    if (has_nan(outputs))
        take_last_words(shell, &reply->last_words);
    return !reply->fault.lacks_memory || px_fail_memory(error);
}

void px_add_last_words(const px_reply *reply, px_error *why)
{
    const px_error before = *why;
    if (*reply->last_words.message)
        px_error_set(why, before.status, "%s; its last words: \"%s\"", before.message,
                     reply->last_words.message);
}
