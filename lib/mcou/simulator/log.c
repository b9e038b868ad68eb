#include "mcou/simulator/log.h"

#include "base/descriptor.h"
#include "mcou/simulator/cells.h"
#include "table/reader.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAMP_START "v1-"

/* These follow the inputs and the outputs. */
enum { STATUS, SECONDS, MESSAGE, STAMP, OWN_COLUMNS };
static const char *const own_names[OWN_COLUMNS] = {"status", "seconds", "message", "simulator"};

static bool cannot(const px_log *log, const char *verb, px_error *error)
{
    return px_fail(error, "%s: cannot %s: %s", log->path, verb, strerror(errno));
}

static size_t value_count(const px_simulation *simulation)
{
    return simulation->input_count + simulation->output_count;
}

static const char *value_name(const px_simulation *simulation, size_t column)
{
    return column < simulation->input_count ? simulation->inputs[column]
                                            : simulation->outputs[column - simulation->input_count];
}

static bool is_value_name(const px_simulation *simulation, px_span name)
{
    for (size_t column = 0; column < value_count(simulation); column++)
        if (px_span_is(name, value_name(simulation, column)))
            return true;
    return false;
}

static void write_header(const px_simulation *simulation, px_text *header)
{
    for (size_t column = 0; column < value_count(simulation); column++)
        px_add_text_cell(header, value_name(simulation, column));
    for (size_t i = 0; i < OWN_COLUMNS; i++) {
        const size_t start = header->length;
        px_text_put(header, own_names[i]);
        while (!header->failed &&
               is_value_name(simulation, px_span_after(px_text_span(header), start)))
            px_text_put(header, "_");
        px_text_put(header, ",");
    }
    px_end_row(header);
}

static bool read_at(const px_log *log, off_t offset, size_t count, px_text *text, px_error *error)
{
    text->length = 0;
    return px_read_at(log->descriptor, (size_t)offset, count, text) || cannot(log, "read", error);
}

/* An empty file, or one that ends within the header, gets what it lacks. */
static bool check_header(px_log *log, px_error *error)
{
    PX_AUTO(px_text) header = {0};
    PX_AUTO(px_text) found = {0};
    write_header(log->simulation, &header);
    if (!px_text_check(&header, error) || !read_at(log, 0, header.length, &found, error))
        return false;
    if (found.length == header.length && found.bytes[found.length - 1] == '\r')
        found.bytes[found.length - 1] = '\n';
    if (!px_span_equal(px_text_span(&found), (px_span){header.bytes, found.length}))
        return px_fail(
            error,
            "%s:1: this is no log of these cases, which have the columns %s, or "
            "another program has saved it in its own layout; give --exec-log another file",
            log->path, px_excerpt_of((px_span){header.bytes, header.length - 1}).text);
    px_text_add(&log->pending, px_span_after(px_text_span(&header), found.length));
    return px_log_flush(log, error);
}

static bool find_last_line(const px_log *log, off_t end, off_t *start, px_error *error)
{
    enum { STEP = 4096 };
    PX_AUTO(px_text) block = {0};
    for (*start = end; *start > 0;) {
        const size_t count = *start < STEP ? (size_t)*start : STEP;
        *start -= (off_t)count;
        if (!read_at(log, *start, count, &block, error))
            return false;
        const char *line_end = memrchr(block.bytes, '\n', block.length);
        if (line_end) {
            *start += line_end + 1 - block.bytes;
            break;
        }
    }
    return true;
}

static bool is_stamp(px_span cell)
{
    for (size_t i = strlen(STAMP_START); i < cell.length; i++)
        if (!isxdigit((unsigned char)cell.bytes[i]))
            return false;
    return cell.length == PX_LOG_STAMP_LENGTH && px_span_starts(cell, STAMP_START);
}

/* A row is whole if it has got as far as the end of its stamp. Any other was torn by a kill. */
static bool mend_last_line(px_log *log, px_error *error)
{
    PX_AUTO(px_text) tail = {0};
    const off_t end = lseek(log->descriptor, 0, SEEK_END);
    off_t start;
    if (!find_last_line(log, end, &start, error))
        return false;
    if (start == end)
        return true;
    if (!read_at(log, end - PX_LOG_STAMP_LENGTH, PX_LOG_STAMP_LENGTH, &tail, error))
        return false;
    if (is_stamp(px_text_span(&tail))) {
        px_text_put(&log->pending, "\n");
        return px_log_flush(log, error);
    }
    px_tell(log->simulation->monitor, PX_NOTE, "%s: dropped the last line, which was cut short",
            log->path);
    return ftruncate(log->descriptor, start) == 0 || cannot(log, "write", error);
}

/* Counts the good rows of other simulators in `foreign`. */
static bool enter_rows(const px_log *log, const px_rows *rows, const px_matrix *values,
                       px_casebook *book, size_t *foreign, px_error *error)
{
    for (size_t row = 0, number; row < rows->count; row++) {
        if (!px_span_is(px_rows_cell(rows, row, values->columns + STATUS),
                        px_case_endings[PX_CASE_OK]))
            continue;
        if (!px_span_is(px_rows_cell(rows, row, values->columns + STAMP), log->stamp)) {
            ++*foreign;
            continue;
        }
        if (!px_casebook_enter(book, px_row(values, row), &number, error))
            return false;
        px_casebook_set(book, number, PX_CASE_LOGGED, px_row(values, row) + book->input_count);
    }
    return true;
}

static bool read_cases(const px_log *log, px_casebook *book, px_error *error)
{
    const px_reader_options options = {.overrides = {.delimiter = ',', .header = true}};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&log->path, 1, &options, error);
    PX_AUTO(px_columns) columns = {0};
    PX_AUTO(px_matrix) values = {0};
    if (!reader)
        return false;
    if (px_reader_header(reader)->count != value_count(log->simulation) + OWN_COLUMNS)
        return px_fail(error, "%s: the rows do not fit the header; mend or remove them", log->path);
    for (size_t column = 0; column < value_count(log->simulation); column++)
        if (!px_columns_add(&columns, column, error))
            return false;

    size_t foreign = 0;
    px_rows rows;
    do {
        if (!px_reader_next(reader, &rows, error) ||
            !px_rows_numbers(&rows, &columns, &values, error) ||
            !enter_rows(log, &rows, &values, book, &foreign, error))
            return false;
    } while (rows.count > 0);
    if (foreign > 0)
        px_tell(log->simulation->monitor, PX_NOTE,
                "%s: not using %zu result%s of another command or template", log->path, foreign,
                px_plural(foreign));
    return true;
}

static bool lock(const px_log *log, px_error *error)
{
    struct stat status;
    if (fstat(log->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return px_fail(error, "%s: a log is read again, so it must be a regular file", log->path);
    if (flock(log->descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return px_fail(error, "%s: another process is using this log; wait, or name another file",
                       log->path);
    px_tell(log->simulation->monitor, PX_NOTE, "%s: cannot lock: %s; let no other process use it",
            log->path, strerror(errno));
    return true;
}

bool px_log_open(px_log *log, const px_simulation *simulation, uint64_t fingerprint,
                 px_casebook *book, px_error *error)
{
    const char *path = simulation->options->log_path;
    const int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return px_fail(error, "%s: cannot open: %s", path, strerror(errno));
    *log = (px_log){.path = path, .descriptor = descriptor, .simulation = simulation};
    snprintf(log->stamp, sizeof log->stamp, STAMP_START "%016" PRIx64, fingerprint);
    return lock(log, error) && check_header(log, error) && mend_last_line(log, error) &&
           read_cases(log, book, error);
}

void px_log_add(px_log *log, const px_log_entry *entry)
{
    if (!log->path)
        return;
    const double seconds = round(1e6 * entry->seconds) / 1e6;
    px_add_number_cells(&log->pending, entry->inputs, log->simulation->input_count);
    px_add_number_cells(&log->pending, entry->outputs, log->simulation->output_count);
    px_add_text_cell(&log->pending, px_case_endings[entry->status]);
    px_add_number_cells(&log->pending, &seconds, 1);
    px_add_text_cell(&log->pending, entry->message);
    px_text_put(&log->pending, log->stamp);
    px_text_put(&log->pending, "\n");
}

bool px_log_flush(px_log *log, px_error *error)
{
    const px_span rows = px_text_span(&log->pending);
    log->pending.length = 0;
    return px_text_check(&log->pending, error) &&
           (px_write_all(log->descriptor, rows) || cannot(log, "write", error));
}

void px_log_free(px_log *log)
{
    if (log->path)
        close(log->descriptor);
    px_text_free(&log->pending);
    *log = (px_log){0};
}
