#include "table/sparse.h"

#include "base/threads.h"
#include "table/number.h"
#include "table/scan.h"

#include <math.h>
#include <stdlib.h>

enum { BYTES_PER_THREAD = 64 * 1024 };

/* A run of whole lines that one thread scans. */
typedef struct {
    px_span text;
    size_t line;
    px_sparse_row *rows;
    size_t *lines, count;
    px_pair *pairs; /* where the next one goes */
    size_t most_rows, most_pairs;
    px_error error;
} part;

static px_span without_comment(px_span line)
{
    const char *mark = memchr(line.bytes, '#', line.length);
    return px_span_trim((px_span){line.bytes, mark ? (size_t)(mark - line.bytes) : line.length});
}

/* Takes a word, and the blanks after it. */
PX_INLINE px_span take_word(px_span *line)
{
    size_t length = 0;
    while (length < line->length && !px_is_blank(line->bytes[length]))
        length++;
    const px_span word = {line->bytes, length};
    while (length < line->length && px_is_blank(line->bytes[length]))
        length++;
    *line = px_span_after(*line, length);
    return word;
}

static bool is_number(px_span text)
{
    double number;
    return px_parse_number(text, &number) == PX_NUMBER;
}

static bool is_like_pair(px_span word)
{
    px_span index;
    return px_count_byte(word, ':') == 1 && px_count_byte(word, ',') == 0 &&
           px_span_split(&word, ':', &index) && (is_number(index) || px_span_is(index, "qid"));
}

/* Several labels, as in "1,2 3:4", or none, are sparse too, and get their own message. */
static bool is_like_label(px_span word)
{
    px_span label;
    for (px_span rest = word; px_span_split(&rest, ',', &label);)
        if (!is_number(label))
            return is_like_pair(word);
    return true;
}

bool px_looks_sparse(px_span head)
{
    while (head.length > 0) {
        px_span line = without_comment(px_span_take_line(&head));
        const px_span first = take_word(&line);
        if (line.length > 0)
            return is_like_pair(take_word(&line)) && is_like_label(first);
        if (first.length > 0 && !is_number(first))
            return false;
    }
    return false;
}

static bool read_label(px_span word, double *label, px_error *error)
{
    if (px_parse_number(word, label) == PX_NUMBER && isfinite(*label))
        return true;
    return px_fail(error, "\"%s\" is no label; each line of a sparse file starts with one number",
                   px_excerpt_of(word).text);
}

static bool refuse_pair(px_span line, px_error *error)
{
    return px_fail(error, "\"%s\" is not index:value, with a whole index from 0 to %d",
                   px_excerpt_of(take_word(&line)).text, PX_LARGEST_SPARSE_INDEX);
}

PX_INLINE bool take_pair(px_span *line, px_pair *pair, px_error *error)
{
    size_t at = 0;
    uint32_t index = 0;
    for (; at < line->length && px_is_digit(line->bytes[at]) && index <= PX_LARGEST_SPARSE_INDEX;
         at++)
        index = 10 * index + (uint32_t)(line->bytes[at] - '0');
    if (at == 0 || index > PX_LARGEST_SPARSE_INDEX || at + 1 >= line->length ||
        line->bytes[at] != ':' || px_is_blank(line->bytes[at + 1]))
        return refuse_pair(*line, error);

    *line = px_span_after(*line, at + 1);
    const px_span word = take_word(line);
    pair->index = index;
    if (px_parse_number(word, &pair->value) <= PX_MISSING && !isinf(pair->value))
        return true;
    return px_fail(error, "index %u: \"%s\" is not a finite number", index,
                   px_excerpt_of(word).text);
}

static int by_index(const void *a, const void *b)
{
    const uint32_t first = ((const px_pair *)a)->index, second = ((const px_pair *)b)->index;
    return (first > second) - (first < second);
}

/* The first pair whose index does not rise, or the count. */
static size_t find_disorder(const px_sparse_row *row)
{
    size_t i = px_min(1, row->count);
    while (i < row->count && row->pairs[i - 1].index < row->pairs[i].index)
        i++;
    return i;
}

static bool sort_pairs(px_sparse_row *row, px_error *error)
{
    if (find_disorder(row) == row->count)
        return true;
    qsort(row->pairs, row->count, sizeof *row->pairs, by_index);
    const size_t repeat = find_disorder(row);
    return repeat == row->count ||
           px_fail(error, "index %u comes twice; keep one of its values", row->pairs[repeat].index);
}

static bool scan_line(part *p, px_span line)
{
    if (!px_check_upstream(line, &p->error))
        return false;
    line = without_comment(line);
    if (line.length == 0)
        return true;
    px_sparse_row row = {.pairs = p->pairs};
    if (!read_label(take_word(&line), &row.label, &p->error))
        return false;
    if (px_span_starts(line, "qid:"))
        take_word(&line);
    while (line.length > 0)
        if (!take_pair(&line, &row.pairs[row.count++], &p->error))
            return false;
    p->pairs += row.count;
    p->lines[p->count] = p->line;
    p->rows[p->count++] = row;
    return sort_pairs(&row, &p->error);
}

static void cut_into_parts(px_span text, part *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        px_span rest = px_span_after(text, text.length / (count - i));
        px_span_take_line(&rest);
        parts[i].text = (px_span){text.bytes, text.length - rest.length};
        text = rest;
    }
#pragma omp parallel for if (count > 1)
    for (size_t i = 0; i < count; i++) {
        parts[i].most_rows = px_count_lines(parts[i].text) + 1;
        parts[i].most_pairs = px_count_byte(parts[i].text, ':');
    }
}

static bool give_room(px_sparse_scanner *s, part *parts, size_t count, size_t width, size_t *line)
{
    size_t rows = 0, pairs = 0;
    for (const part *p = parts; p < parts + count; p++) {
        rows += p->most_rows;
        pairs += p->most_pairs;
    }
    if (!PX_RESERVE(s->rows, s->row_capacity, rows) ||
        !PX_RESERVE(s->lines, s->line_capacity, rows) ||
        !PX_RESERVE(s->cells, s->cell_capacity, rows * width) ||
        !PX_RESERVE(s->pairs, s->pair_capacity, pairs))
        return false;
    rows = pairs = 0;
    for (part *p = parts; p < parts + count; p++) {
        p->rows = s->rows + rows;
        p->lines = s->lines + rows;
        p->pairs = s->pairs + pairs;
        p->line = *line;
        rows += p->most_rows;
        pairs += p->most_pairs;
        *line += p->most_rows - 1;
    }
    return true;
}

static bool write_labels(px_sparse_scanner *s, px_rows *rows)
{
    s->labels.length = 0;
    for (size_t row = 0; row < rows->count; row++) {
        char *room = px_text_room(&s->labels, PX_NUMBER_SIZE);
        if (!room)
            return false;
        const size_t length = (size_t)(px_format_number(room, s->rows[row].label + 0.0) - room);
        s->cells[row * rows->width] = (px_cell){(uint32_t)s->labels.length, (uint32_t)length};
        s->labels.length += length;
    }
    rows->text = s->labels.bytes;
    rows->cells = s->cells;
    rows->lines = s->lines;
    rows->plain = true;
    return true;
}

bool px_scan_sparse(px_sparse_scanner *scanner, px_span text, size_t *line, px_rows *rows,
                    px_error *error)
{
    const size_t count = px_part_count(text.length, BYTES_PER_THREAD);
    PX_AUTO(px_arena) scratch = {0};
    part *parts = PX_NEW(&scratch, part, count);
    if (!px_arena_check(&scratch, error))
        return false;
    cut_into_parts(text, parts, count);
    if (!give_room(scanner, parts, count, rows->width, line))
        return px_fail_memory(error);

#pragma omp parallel for if (count > 1)
    for (size_t i = 0; i < count; i++) {
        part *p = &parts[i];
        while (p->text.length > 0 && scan_line(p, px_span_take_line(&p->text)))
            p->line++;
    }

    rows->count = 0;
    for (const part *p = parts; p < parts + count; p++) {
        if (p->error.status != PX_OK)
            return px_fail(error, "%s:%zu: %s", rows->file, p->line, p->error.message);
        memmove(scanner->rows + rows->count, p->rows, p->count * sizeof *p->rows);
        memmove(scanner->lines + rows->count, p->lines, p->count * sizeof *p->lines);
        rows->count += p->count;
    }
    return write_labels(scanner, rows) || px_fail_memory(error);
}

void px_sparse_scanner_free(px_sparse_scanner *scanner)
{
    free(scanner->rows);
    free(scanner->pairs);
    free(scanner->cells);
    free(scanner->lines);
    px_text_free(&scanner->labels);
    *scanner = (px_sparse_scanner){0};
}
