#include "table/dialect.h"

#include "table/decimal.h"
#include "table/number.h"
#include "table/scan.h"

/* A row of the sample. Blank lines and comments are not among them. */
typedef struct {
    px_span text;
    size_t line;
    size_t cells, filled; /* all of them; and up to the last that is not empty */
    bool after_blank;
} record;

/* The top of the file as one delimiter would split it. */
typedef struct {
    char delimiter;
    record records[PX_SAMPLE_ROWS];
    size_t count;
    size_t width, votes; /* the width that most records fit, and how many they are */
    size_t first_text_line;
    bool has_stray_quote;
} sample;

/* A forgiving splitter, since titles need not be CSV. The scanner has the last word. */
typedef struct {
    px_span rest;
    char delimiter;
    bool row_ended, has_stray_quote;
} splitter;

static bool separates(const splitter *s, char c)
{
    return s->delimiter == ' ' ? px_is_blank(c) : c == s->delimiter;
}

static void skip_padding(splitter *s)
{
    while (s->rest.length > 0 && px_is_blank(s->rest.bytes[0]) &&
           (s->delimiter == ' ' || s->rest.bytes[0] != s->delimiter))
        s->rest = px_span_after(s->rest, 1);
}

static bool next_cell(splitter *s, px_span *cell)
{
    if (s->row_ended)
        return false;
    skip_padding(s);
    const px_span text = s->rest;
    const bool opens = px_span_starts(text, "\"");
    size_t end = 0;
    for (bool quoted = false; end < text.length; end++) {
        quoted ^= opens && text.bytes[end] == '"';
        if (!quoted && (separates(s, text.bytes[end]) || px_is_line_end(text.bytes[end])))
            break;
    }
    *cell = px_span_trim((px_span){text.bytes, end});
    s->has_stray_quote |= !opens && memchr(cell->bytes, '"', cell->length);
    if (opens && cell->length >= 2)
        *cell = (px_span){cell->bytes + 1, cell->length - 2};

    s->rest = px_span_after(text, end);
    if (s->delimiter == ' ')
        skip_padding(s);
    s->row_ended = s->rest.length == 0 || px_is_line_end(s->rest.bytes[0]);
    if (s->row_ended)
        px_span_take_line(&s->rest);
    else if (s->delimiter != ' ')
        s->rest = px_span_after(s->rest, 1);
    return true;
}

static splitter split_record(const sample *s, size_t index)
{
    return (splitter){s->records[index].text, .delimiter = s->delimiter};
}

static bool is_comment(px_span line)
{
    line = px_span_trim(line);
    return px_span_starts(line, "#") && !px_span_starts(line, "#N/A");
}

static void take_records(sample *s, px_span text, size_t line)
{
    bool after_blank = false;
    while (text.length > 0 && s->count < PX_SAMPLE_ROWS) {
        record r = {.text = text, .line = line, .after_blank = after_blank};
        const bool comment = is_comment(text);
        if (comment) {
            px_span_take_line(&text);
        } else {
            splitter cells = {text, .delimiter = s->delimiter};
            for (px_span cell; next_cell(&cells, &cell);) {
                r.cells++;
                r.filled = cell.length > 0 ? r.cells : r.filled;
            }
            text = cells.rest;
            s->has_stray_quote |= cells.has_stray_quote;
        }
        r.text.length -= text.length;
        line += px_count_lines(r.text);
        after_blank = r.filled == 0;
        if (r.filled > 0)
            s->records[s->count++] = r;
        if (s->first_text_line == 0 && (comment || r.filled > 0))
            s->first_text_line = r.line;
    }
}

/* Empty cells at the end of a row may be missing values or padding. */
static bool fits(const record *r, size_t width)
{
    return r->cells > 1 && r->filled <= width && width <= r->cells;
}

static void vote_on_width(sample *s)
{
    s->width = 1;
    for (const record *r = s->records; r < s->records + s->count; r++) {
        size_t votes = 0, undivided = 0;
        for (const record *voter = s->records; voter < s->records + s->count; voter++) {
            votes += fits(voter, r->filled);
            undivided += votes > 0 && voter->cells == 1;
        }
        /* Titles stand above a table; lines without the delimiter within it speak against it. */
        if (votes > 0 && votes >= undivided &&
            (votes > s->votes || (votes == s->votes && r->filled > s->width))) {
            s->votes = votes;
            s->width = r->filled;
        }
    }
}

typedef enum { EMPTY, VALUE, WORD } cell_kind;

static cell_kind kind_of(px_span cell)
{
    double value;
    if (cell.length == 0)
        return EMPTY;
    return px_parse_number(cell, &value) != PX_WORD || px_has_decimal_comma(cell) ? VALUE : WORD;
}

static bool has_kind(const sample *s, size_t index, cell_kind kind)
{
    splitter cells = split_record(s, index);
    for (px_span cell; next_cell(&cells, &cell);)
        if (kind_of(cell) == kind)
            return true;
    return false;
}

/* Text is full of spaces, so they separate only where that leaves clean numbers. */
static bool blanks_separate(const sample *s)
{
    splitter cells = split_record(s, s->count - 1);
    for (px_span cell; next_cell(&cells, &cell);)
        if (cell.length > 0 && strchr(",;|", cell.bytes[cell.length - 1]))
            return false;
    return has_kind(s, s->count - 1, VALUE);
}

static void take_sample(sample *s, px_span head, size_t line, char delimiter)
{
    *s = (sample){.delimiter = delimiter};
    take_records(s, head, line);
    vote_on_width(s);
}

/* A wrong delimiter cuts into quoted cells, and would get a vote for each line of those. */
static bool explains_quotes_better(const sample *a, const sample *b)
{
    return a->votes == a->count && !a->has_stray_quote && b->has_stray_quote;
}

/* Beside the others, commas are decimal commas or text: those win ties. Blanks must do better. */
static bool beats(const sample *s, const sample *best)
{
    if (s->votes == 0 || explains_quotes_better(best, s))
        return false;
    const bool is_better = s->votes > best->votes || explains_quotes_better(s, best);
    return s->delimiter == ' ' ? is_better && blanks_separate(s)
                               : is_better || s->votes == best->votes;
}

static void choose_delimiter(sample *best, px_span head, size_t line)
{
    take_sample(best, head, line, ',');
    for (const char *delimiter = "|;\t "; *delimiter; delimiter++) {
        if (!memchr(head.bytes, *delimiter, head.length))
            continue;
        sample s;
        take_sample(&s, head, line, *delimiter);
        if (beats(&s, best))
            *best = s;
    }
}

static bool starts_quoted(const sample *s, size_t index)
{
    return px_span_starts(px_span_trim(s->records[index].text), "\"");
}

static bool is_names(const sample *s, size_t index)
{
    return s->records[index].filled == s->width && !has_kind(s, index, VALUE);
}

/* A title that is as wide as the table shows only by the gap and the names below it. */
static size_t skip_wide_titles(const sample *s, size_t top)
{
    size_t names = top;
    while (names + 1 < s->count && !has_kind(s, names + 1, VALUE))
        names++;
    const bool data_follows = names + 1 < s->count && !s->records[names + 1].after_blank;
    return data_follows && s->records[names].after_blank && is_names(s, names) ? names : top;
}

/* R's write.table() gives its column of row labels no cell in the header. */
static bool lacks_label(const sample *s, size_t names, size_t width)
{
    return s->records[names].cells + 1 == width && starts_quoted(s, names) &&
           starts_quoted(s, names + 1);
}

/* An empty cell in quotes is no padding. */
static bool ends_in_empty_text(const record *r)
{
    px_span text = r->text;
    const px_span line = px_span_trim(px_span_take_line(&text));
    return r->filled < r->cells && line.length > 0 && line.bytes[line.length - 1] == '"';
}

/* The record at which the table starts. */
static size_t find_top(const sample *s, bool *header_lacks_label)
{
    *header_lacks_label = s->count > 1 && ends_in_empty_text(&s->records[1]) &&
                          lacks_label(s, 0, s->records[1].cells);
    if (*header_lacks_label)
        return 0;

    size_t full = 0;
    while (full + 1 < s->count && s->records[full].filled != s->width && has_kind(s, full, WORD))
        full++;
    if (is_names(s, full) && (full == 0 || full + 1 < s->count))
        return skip_wide_titles(s, full);

    *header_lacks_label = full > 0 && lacks_label(s, full - 1, s->width);
    if (*header_lacks_label)
        return full - 1;
    /* Above data, a line of several cells is a header, even if it does not fit. */
    const bool is_data = fits(&s->records[full], s->width) && has_kind(s, full, VALUE);
    size_t top = 0;
    while (is_data && top < full && s->records[top].filled == 1)
        top++;
    return top;
}

/* The header that pandas writes for columns without names: ",0,1,2". */
static bool counts_columns(const sample *s, size_t index)
{
    splitter cells = split_record(s, index);
    px_span cell;
    if (!next_cell(&cells, &cell) || cell.length > 0)
        return false;
    for (size_t number = 0; next_cell(&cells, &cell); number++)
        if (!px_span_is(cell, px_numeral_of((double)number).text))
            return false;
    return index + 1 < s->count && px_span_starts(s->records[index + 1].text, "0");
}

static bool has_word_above_value(const sample *s, size_t upper, size_t lower)
{
    splitter above = split_record(s, upper), below = split_record(s, lower);
    double value;
    for (px_span name, cell; next_cell(&above, &name) && next_cell(&below, &cell);)
        if (kind_of(name) == WORD && kind_of(cell) == VALUE &&
            px_parse_number(cell, &value) != PX_MISSING)
            return true;
    return false;
}

static bool detect_header(const sample *s, size_t top, bool *has_header, px_error *error)
{
    *has_header = !has_kind(s, top, VALUE) || counts_columns(s, top);
    if (*has_header)
        return true;
    if (!has_kind(s, top, WORD)) {
        if (top > 0 && !s->records[top].after_blank && s->delimiter == ',' && s->width == 2)
            return px_fail(error, "this may be one column with decimal commas, or two columns "
                                  "under a title; give --delimiter=';' or --no-header");
        return true;
    }
    *has_header = top + 1 < s->count && has_word_above_value(s, top, top + 1);
    return *has_header || px_fail(error, "the first row mixes numbers and text, and may be names "
                                         "or data; give --header or --no-header");
}

/* Excel's way of naming the delimiter: a first line such as "sep=;". */
static char take_separator_line(px_span *head, size_t *line)
{
    px_span rest = *head, first = px_span_take_line(&rest);
    first = px_span_after(first, px_span_starts(first, "\""));
    if (first.length < 5 ||
        !px_span_equal_caseless((px_span){first.bytes, 4}, px_span_of("sep=")) ||
        !strchr(",;:|\t ", first.bytes[4]))
        return 0;
    *head = rest;
    ++*line;
    return first.bytes[4];
}

/* Looks for the mark of a failed tool among lines that the scanner will not see. */
static bool check_skipped(px_span text, const char *file, size_t line, px_error *error)
{
    for (; text.length > 0; line++)
        if (!px_check_upstream(px_span_take_line(&text), error))
            return px_fail_within(error, "%s:%zu: ", file, line);
    return true;
}

/* Makes the last line above the data the first row, if that is a comment as wide as they are. */
static void take_commented_header(const sample *s, px_span above, record *first)
{
    px_span line = {0};
    while (above.length > 0)
        line = px_span_take_line(&above);
    if (!line.bytes || !is_comment(line))
        return;
    line = px_span_trim(line);
    if (line.length > 1 && px_is_blank(line.bytes[1]))
        line = px_span_after(line, 2);
    record names = {.text = {line.bytes, (size_t)(first->text.bytes - line.bytes)},
                    .line = first->line - 1};
    splitter cells = {line, .delimiter = s->delimiter};
    for (px_span cell; next_cell(&cells, &cell);)
        names.filled = ++names.cells;
    if (fits(first, names.cells) || (names.cells == 1 && s->width == 1))
        *first = names;
}

static void report(const px_dialect *dialect, size_t first_line, const char *file,
                   const px_overrides *overrides, const px_monitor *monitor)
{
    if (first_line + 1 == dialect->line)
        px_tell(monitor, PX_NOTE, "%s: skipped line %zu, above the table", file, first_line);
    else if (first_line < dialect->line)
        px_tell(monitor, PX_NOTE, "%s: skipped lines %zu-%zu, above the table", file, first_line,
                dialect->line - 1);
    if (!dialect->has_header && !overrides->no_header)
        px_tell(monitor, PX_NOTE, "%s: the first row is numbers, so it is data, in columns c1%s%s",
                file, dialect->width > 1 ? ", c2, ..." : "",
                first_line < dialect->line ? "; --header takes names from a # line" : "");
}

bool px_detect_dialect(px_span head, const char *file, size_t line, const px_overrides *overrides,
                       const px_monitor *monitor, px_dialect *dialect, px_error *error)
{
    const char named = take_separator_line(&head, &line);
    sample s;
    if (overrides->delimiter || named)
        take_sample(&s, head, line, (char)(overrides->delimiter ? overrides->delimiter : named));
    else
        choose_delimiter(&s, head, line);
    if (s.count == 0)
        return check_skipped(head, file, line, error) &&
               px_fail(error, "%s: no data; a table needs at least a header", file);

    *dialect = (px_dialect){.delimiter = s.delimiter, .has_header = !overrides->no_header};
    const size_t top = find_top(&s, &dialect->header_lacks_label);
    record *first = &s.records[top];
    if (overrides->header && !dialect->header_lacks_label && has_kind(&s, top, VALUE))
        take_commented_header(&s, (px_span){head.bytes, (size_t)(first->text.bytes - head.bytes)},
                              first);
    dialect->first_row = first->text;
    dialect->line = first->line;
    if (!check_skipped((px_span){head.bytes, (size_t)(first->text.bytes - head.bytes)}, file, line,
                       error))
        return false;
    if (!overrides->header && !overrides->no_header && !dialect->header_lacks_label &&
        !detect_header(&s, top, &dialect->has_header, error))
        return px_fail_within(error, "%s:%zu: ", file, first->line);

    if (dialect->has_header)
        dialect->width = first->filled + dialect->header_lacks_label;
    else
        dialect->width = fits(first, s.width) ? s.width : first->filled;
    report(dialect, s.first_text_line, file, overrides, monitor);
    return true;
}
