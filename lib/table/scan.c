#include "table/scan.h"

#include "base/threads.h"
#include "table/fetch.h"

#include <csv.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WINDOW = 64 };

/* A run of whole rows that one thread scans. */
typedef struct {
    const px_scanner *scanner;
    char *text;
    size_t begin, end;
    char delimiter;
    bool quoted;

    px_cell *cells;
    size_t *lines;
    size_t stride, count;

    size_t line, row_line, cell_line;
    size_t column, filled; /* cells so far in this row; and up to its last that is not empty */
    size_t written;        /* where libcsv's next cell goes */
    bool row_is_comment;
    px_error error;
} part;

static bool has_odd_quotes(px_span text)
{
    return memchr(text.bytes, '"', text.length) && px_count_byte(text, '"') % 2 == 1;
}

size_t px_whole_rows(px_span text)
{
    bool quoted = has_odd_quotes(text);
    for (size_t end = text.length; end > 0; end--) {
        const char last = text.bytes[end - 1];
        quoted ^= last == '"';
        /* A CR at the very end may be half of a CRLF. */
        if (!quoted && (last == '\n' || (last == '\r' && end < text.length)))
            return end;
    }
    return 0;
}

bool px_check_upstream(px_span line, px_error *error)
{
    if (!px_span_starts(line, PX_FAILURE_MARK))
        return true;
    const px_span cause = px_span_trim(px_span_after(line, strlen(PX_FAILURE_MARK)));
    return px_fail(error, "the tool that wrote this table failed (%s)", px_excerpt_of(cause).text);
}

/* Turns each run of blanks between two cells into one tab, and returns the new length. */
static size_t merge_blanks(char *text, size_t length)
{
    size_t kept = 0;
    bool quoted = false, gap = false;
    for (size_t i = 0; i < length; i++) {
        const char c = text[i];
        if (!quoted && px_is_blank(c)) {
            gap = true;
            continue;
        }
        /* A CR and an LF that blanks keep apart are two lines. */
        if (gap && kept > 0 &&
            (px_is_line_end(text[kept - 1]) ? text[kept - 1] == '\r' && c == '\n'
                                            : !px_is_line_end(c)))
            text[kept++] = '\t';
        gap = false;
        quoted ^= c == '"';
        text[kept++] = c;
    }
    return kept;
}

PX_INLINE void add_cell(part *p, size_t start, size_t length)
{
    if (p->column < p->scanner->width)
        p->cells[p->count * p->stride + p->scanner->places[p->column]] =
            (px_cell){(uint32_t)start, (uint32_t)length};
    p->column++;
    if (length > 0)
        p->filled = p->column;
}

static bool refuse_ragged(part *p)
{
    const size_t width = p->scanner->width, found = p->column < width ? p->column : p->filled;
    const char *advice = "fill the row, with nothing between separators where a value is missing";
    if (p->row_is_comment)
        advice = "comments may stand only above the header";
    else if (found > width)
        advice = "name every column, and put quotes round a cell that holds the separator";
    return px_fail(&p->error, "%zu cell%s in a table of %zu column%s; %s", found, px_plural(found),
                   width, px_plural(width), advice);
}

/* In a table of one column, only quotes tell an empty cell from a blank line. */
PX_INLINE bool end_row(part *p, bool has_quotes)
{
    const size_t width = p->scanner->width;
    if (p->filled > 0 || (has_quotes && width == 1)) {
        if (p->column < width || p->filled > width)
            return refuse_ragged(p);
        p->lines[p->count++] = p->row_line;
    }
    p->column = p->filled = 0;
    return true;
}

PX_INLINE bool begin_row(part *p, size_t start)
{
    p->row_line = p->cell_line = p->line;
    p->row_is_comment = start < p->end && p->text[start] == '#';
    if (!p->row_is_comment)
        return true;
    px_span rest = {p->text + start, p->end - start};
    return px_check_upstream(px_span_take_line(&rest), &p->error);
}

/* A bit for each of WINDOW bytes. The end of the text counts as the end of a line. */
typedef struct {
    uint64_t delimiters, line_ends, blanks, quotes;
} marks;

PX_INLINE marks find_marks(const char *text, size_t length, char delimiter, bool quoted)
{
    marks m = {0};
#ifdef __SSE2__
    if (length >= WINDOW) {
#pragma GCC unroll 4
        for (size_t i = 0; i < WINDOW; i += sizeof(__m128i)) {
            const __m128i bytes = _mm_loadu_si128((const __m128i *)(text + i));
#define EQUAL(byte) _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte))
            m.delimiters |= (uint64_t)_mm_movemask_epi8(EQUAL(delimiter)) << i;
            m.line_ends |= (uint64_t)_mm_movemask_epi8(EQUAL('\n') | EQUAL('\r')) << i;
            m.blanks |= (uint64_t)_mm_movemask_epi8(EQUAL(' ') | EQUAL('\t')) << i;
            m.quotes |= quoted ? (uint64_t)_mm_movemask_epi8(EQUAL('"')) << i : 0;
#undef EQUAL
        }
        return m;
    }
#endif
    for (size_t i = 0; i < WINDOW && m.line_ends == 0; i++) {
        m.line_ends |= (uint64_t)(i == length || px_is_line_end(text[i])) << i;
        m.delimiters |= (uint64_t)(i < length && text[i] == delimiter) << i;
        m.blanks |= (uint64_t)(i < length && px_is_blank(text[i])) << i;
        m.quotes |= (uint64_t)(quoted && i < length && text[i] == '"') << i;
    }
    return m;
}

/* Returns how many quotes it took off. */
PX_INLINE size_t add_trimmed_cell(part *p, size_t start, size_t end, bool quoted)
{
    while (start < end && px_is_blank(p->text[start]))
        start++;
    while (start < end && px_is_blank(p->text[end - 1]))
        end--;
    const size_t wrap =
        quoted && end - start >= 2 && p->text[start] == '"' && p->text[end - 1] == '"';
    add_cell(p, start + wrap, end - start - 2 * wrap);
    return 2 * wrap;
}

/* add_cell() for as many of a window's cells as have a column. Returns the ends that are left. */
PX_INLINE uint64_t add_tidy_cells(part *p, size_t window, uint64_t ends, size_t *start)
{
    px_cell *cells = p->cells + p->count * p->stride;
    const size_t *places = p->scanner->places, width = p->scanner->width;
    size_t column = p->column, next = *start;
    for (; ends != 0 && column < width; ends &= ends - 1) {
        const size_t end = window + (unsigned)__builtin_ctzll(ends);
        cells[places[column++]] = (px_cell){(uint32_t)next, (uint32_t)(end - next)};
        next = end + 1;
    }
    if (next - *start > column - p->column)
        p->filled = column; /* not the last that is filled, but as good within the width */
    p->column = column;
    *start = next;
    return ends;
}

typedef struct {
    size_t end;
    size_t quotes, wrapping; /* in all; and those at the two ends of a cell */
} line_shape;

/* The cells are right only if all the line's quotes are wrapping. */
PX_INLINE line_shape split_line(part *p, size_t start, bool quoted)
{
    line_shape shape = {0};
    for (size_t window = start, tidy_from = start;; window += WINDOW) {
        const marks m = find_marks(p->text + window, p->end - window, p->delimiter, quoted);
        const uint64_t of_line = m.line_ends ^ (m.line_ends - 1);
        uint64_t ends = (m.delimiters | m.line_ends) & of_line;
        for (uint64_t quotes = m.quotes & of_line; quotes != 0; quotes &= quotes - 1)
            shape.quotes++;
        if (((m.blanks & ~m.delimiters) | m.quotes) & of_line)
            tidy_from = window + WINDOW;
        if (start >= tidy_from)
            ends = add_tidy_cells(p, window, ends, &start);
        for (; ends != 0; ends &= ends - 1) {
            const size_t end = window + (unsigned)__builtin_ctzll(ends);
            shape.wrapping += add_trimmed_cell(p, start, end, quoted);
            start = end + 1;
        }
        if (m.line_ends != 0) {
            shape.end = start - 1;
            return shape;
        }
    }
}

/* A cell is never longer than its source, so it can go where libcsv has read already. */
static void take_cell(void *bytes, size_t length, void *context)
{
    part *p = context;
    if (length > 0)
        memcpy(p->text + p->written, bytes, length);
    add_cell(p, p->written, length);
    p->written += length;
    p->cell_line = p->line;
}

static bool refuse_quote(part *p, struct csv_parser *parser, bool at_end)
{
    p->row_line = p->cell_line;
    if (csv_error(parser) != CSV_EPARSE)
        return px_fail_memory(&p->error);
    if (at_end || p->cell_line < p->line)
        return px_fail(&p->error, "the quote that opens cell %zu is never closed", p->column + 1);
    return px_fail(&p->error,
                   "a stray quote in cell %zu; put quotes round the cell, and double those inside",
                   p->column + 1);
}

/* Takes a row from *start on. libcsv counts no lines, so it gets them one at a time. */
static bool feed_row(part *p, struct csv_parser *parser, size_t *start)
{
    px_span rest = {p->text + *start, p->end - *start};
    size_t quotes = 0;
    p->column = p->filled = 0;
    p->written = *start;
    do {
        const px_span line = px_span_take_line(&rest);
        const size_t length = (size_t)(rest.bytes - line.bytes);
        quotes += px_count_byte(line, '"');
        if (csv_parse(parser, line.bytes, length, take_cell, NULL, p) != length)
            return refuse_quote(p, parser, false);
        if (rest.length == 0 && csv_fini(parser, take_cell, NULL, p) != 0)
            return refuse_quote(p, parser, true);
        p->line++;
    } while (quotes % 2 == 1 && rest.length > 0);
    *start = p->end - rest.length;
    return end_row(p, quotes > 0);
}

PX_INLINE bool take_row(part *p, struct csv_parser *parser, size_t *start, bool quoted)
{
    if (quoted && p->scanner->libcsv_only)
        return feed_row(p, parser, start);
    const line_shape shape = split_line(p, *start, quoted);
    if (shape.quotes != shape.wrapping)
        return feed_row(p, parser, start);
    const size_t next = shape.end + 1;
    *start = next + (next < p->end && p->text[shape.end] == '\r' && p->text[next] == '\n');
    p->line++;
    return end_row(p, shape.quotes > 0);
}

PX_INLINE bool take_rows(part *p, struct csv_parser *parser, bool quoted)
{
    for (size_t start = p->begin; start < p->end;)
        if (!begin_row(p, start) || !take_row(p, parser, &start, quoted))
            return false;
    return true;
}

static bool scan_part(part *p)
{
    if (!p->quoted && !p->scanner->libcsv_only)
        return take_rows(p, NULL, false);
    enum { GROWTH = 256 * 1024 }; /* libcsv's buffer grows by steps, which start at 128 bytes */
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)p->delimiter);
    csv_set_blk_size(&parser, GROWTH);
    const bool ok = take_rows(p, &parser, true);
    csv_free(&parser);
    return ok;
}

/* Cuts the text into parts, and returns how many rows they may need room for in all. */
static size_t lay_out_parts(px_scanner *scanner, const px_rows *rows, size_t length, part *parts,
                            size_t count)
{
    for (size_t i = 0, begin = 0; i < count; begin = parts[i++].end) {
        px_span text = {rows->text + begin, px_part_start(length, count, i + 1) - begin};
        if (i + 1 < count)
            text.length = px_whole_rows(text);
        parts[i] =
            (part){.scanner = scanner,
                   .text = rows->text,
                   .begin = begin,
                   .end = begin + text.length,
                   .delimiter = (char)(scanner->delimiter == ' ' ? '\t' : scanner->delimiter),
                   .stride = rows->width};
    }
#pragma omp parallel for if (count > 1)
    for (size_t i = 0; i < count; i++) {
        const px_span text = {rows->text + parts[i].begin, parts[i].end - parts[i].begin};
        parts[i].quoted = memchr(text.bytes, '"', text.length);
        parts[i].line = px_count_lines(text);
    }
    size_t room = 0;
    for (part *p = parts; p < parts + count; p++) {
        const size_t lines = p->line;
        p->count = room;
        p->line = scanner->line;
        /*
         * A row needs a line and a byte for each cell, but the last may be ragged, or in the last
         * part lack an end. Room to spare would mean moving the next part's cells up.
         */
        room += px_min(lines + (p + 1 == parts + count), (p->end - p->begin) / scanner->width + 2);
        scanner->line += lines;
    }
    return room;
}

/* The old cells are lost. Room to spare costs nothing. */
static bool reserve_cells(px_scanner *scanner, size_t count, px_error *error)
{
    const size_t size = count * sizeof(px_cell);
    if (size <= scanner->cells.size)
        return true;
    px_pages_free(&scanner->cells);
    return px_pages_take(&scanner->cells, 2 * size, error);
}

bool px_scan(px_scanner *scanner, px_rows *rows, size_t length, px_error *error)
{
    if (scanner->delimiter == ' ')
        length = merge_blanks(rows->text, length);
    const size_t count = px_part_count(length, PX_TEXT_PER_THREAD);
    PX_AUTO(px_arena) scratch = {0};
    part *parts = PX_NEW(&scratch, part, count);
    size_t *firsts = PX_NEW(&scratch, size_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    const size_t room = lay_out_parts(scanner, rows, length, parts, count);
    if (!reserve_cells(scanner, room * rows->width, error))
        return false;
    if (!PX_RESERVE(scanner->lines, scanner->line_capacity, room))
        return px_fail_memory(error);
    rows->cells = (px_cell *)scanner->cells.bytes;

#pragma omp parallel for if (count > 1)
    for (size_t i = 0; i < count; i++) {
        part *p = &parts[i];
        firsts[i] = p->count;
        p->cells = rows->cells;
        p->lines = scanner->lines;
        if (!scan_part(p))
            px_error_prefix(&p->error, "%s:%zu: ", rows->file, p->row_line);
    }

    rows->lines = scanner->lines;
    rows->count = 0;
    rows->plain = scanner->delimiter == ',';
    for (size_t i = 0; i < count; i++) {
        if (parts[i].error.status != PX_OK) {
            *error = parts[i].error;
            return false;
        }
        const size_t found = parts[i].count - firsts[i];
        memmove(rows->cells + rows->count * rows->width, rows->cells + firsts[i] * rows->width,
                found * rows->width * sizeof *rows->cells);
        memmove(rows->lines + rows->count, rows->lines + firsts[i], found * sizeof *rows->lines);
        rows->count += found;
        rows->plain &= !parts[i].quoted;
    }
    return true;
}

void px_scanner_free(px_scanner *scanner)
{
    px_pages_free(&scanner->cells);
    free(scanner->lines);
    *scanner = (px_scanner){0};
}
