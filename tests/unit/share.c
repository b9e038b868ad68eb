/* The shares of all ranks, read one after another, must be the table that one process reads. */
#include "table/share.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_FILES = 3, MOST_RANKS = 9, WIDTH = 3, SKIPPED = 2 };

typedef struct {
    px_random random;
    size_t rows, padding; /* at most, in a file and in a cell */
    bool is_sparse, skips;
    const char *fault; /* a line to put among the rows of the last file, or NULL */
    char names[MOST_FILES][32];
    const char *paths[MOST_FILES];
    size_t count;
} fixture;

static size_t below(fixture *f, size_t count)
{
    return px_random_below(&f->random, count);
}

#define PICK(f, ...) \
    ((const char *[]){__VA_ARGS__}[below(f, PX_LENGTH(((const char *[]){__VA_ARGS__})))])

/* What the reader decides late first shows at some row. */
typedef struct {
    const char *delimiter, *line_end, *mark, *letter;
    size_t turn, first_fraction, first_letter;
} style;

static void write_cell(fixture *f, const style *s, size_t row, size_t column, px_text *text)
{
    if (column == 0) {
        px_text_format(text, "%zu", row);
    } else if (column == 1 && row < s->first_fraction) {
        px_text_put(text, "7");
    } else if (column == 1) {
        px_text_format(text, "1%s%s", s->mark, row == s->first_fraction ? "5" : "250");
    } else {
        const bool quoted = below(f, 3) == 0;
        px_text_put(text, quoted ? "\"a" : "a");
        px_text_repeat(text, "xxxxxxxx", below(f, f->padding / 8 + 1));
        for (size_t i = quoted ? below(f, 5) : 0; i > 0; i--)
            px_text_put(text, PICK(f, "\n", "\r\n", "\r", "\"\"", "\n4,5,b\n", "\n#b"));
        px_text_put(text, row >= s->first_letter && below(f, 2) ? s->letter : "");
        px_text_put(text, quoted ? "\"" : "");
    }
}

/* Without a row, it is the header. */
static void write_row(fixture *f, const style *s, size_t row, px_text *text)
{
    static const char *const names[WIDTH] = {"id", "x", "word"};
    if (f->is_sparse) {
        px_text_format(text, "%zu 1:2 %zu:0.5 # \"", row, 2 + below(f, 9));
        px_text_repeat(text, "xxxxxxxx", below(f, f->padding / 8 + 1));
    }
    for (size_t i = 0; !f->is_sparse && i < WIDTH; i++) {
        px_text_put(text, i > 0 ? s->delimiter : "");
        if (row == PX_NONE)
            px_text_put(text, names[(i + s->turn) % WIDTH]);
        else
            write_cell(f, s, row, (i + s->turn) % WIDTH, text);
    }
    px_text_put(text, s->line_end);
    if (row != PX_NONE && below(f, 8) == 0)
        px_text_put(text, PICK(f, "\n", "\r\n", " \n", "\r \n"));
}

static void save(const char *path, px_text *text, const char *encoding)
{
    char *from = text->bytes, *saved = malloc(4 * text->length), *to = saved;
    size_t left = text->length, room = 4 * left;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    EXPECT(iconv(converter, &from, &left, &to, &room) == 0, "no %s", encoding);
    iconv_close(converter);
    FILE *file = fopen(path, "w");
    EXPECT(file && fwrite(saved, (size_t)(to - saved), 1, file) == 1 && fclose(file) == 0,
           "cannot write %s", path);
    free(saved);
}

static void write_file(fixture *f, const char *path, const char *fault)
{
    const char *encoding = PICK(f, "UTF-8", "UTF-8", "CP1252", "UTF-16LE", "UTF-16BE", "UTF-32BE");
    const bool is_unicode = encoding[0] == 'U';
    const size_t rows = f->rows / 2 + below(f, f->rows / 2), faulty = rows / 2 + below(f, rows / 2);
    style s = {.delimiter = PICK(f, ",", ";", "\t", "  "),
               .line_end = PICK(f, "\n", "\r\n", "\r"),
               /* In UTF-16, two of these hold the bytes of a quote and of a line feed. */
               .letter =
                   is_unicode ? PICK(f, "\u00e9", "\u2222", "\u0a0a", "\U0001f600") : "\u20ac",
               .turn = below(f, WIDTH),
               .first_fraction = below(f, rows),
               .first_letter = below(f, rows)};
    s.mark = s.delimiter[0] == ';' ? "," : ".";
    PX_AUTO(px_text) text = {0};
    if (is_unicode && (strlen(encoding) > strlen("UTF-8") || below(f, 2)))
        px_text_put(&text, "\ufeff");
    px_text_repeat(&text, "5\" of rain\n", f->skips ? SKIPPED : 0);
    if (!f->is_sparse) {
        px_text_format(&text, "sep=%c\n%s", s.delimiter[0], PICK(f, "", "# a \" above\n"));
        write_row(f, &s, PX_NONE, &text);
    }
    for (size_t row = 0; row < rows; row++) {
        px_text_put(&text, fault && row == faulty ? fault : "");
        write_row(f, &s, row, &text);
    }
    text.length -= below(f, 2);
    save(path, &text, encoding);
}

static void write_files(fixture *f)
{
    f->is_sparse = below(f, 5) == 0;
    f->skips = below(f, 4) == 0;
    f->count = 1 + below(f, MOST_FILES);
    for (size_t i = 0; i < f->count; i++) {
        f->paths[i] = strcpy(f->names[i], "/tmp/pessimax-share-XXXXXX");
        close(mkstemp(f->names[i]));
        write_file(f, f->paths[i], i + 1 == f->count ? f->fault : NULL);
    }
}

static px_reader *open_files(const fixture *f, const px_monitor *monitor)
{
    const px_reader_options options = {.overrides.skip = f->skips ? SKIPPED : 0,
                                       .source_column = "file",
                                       .monitor = monitor,
                                       .accepts_sparse = true};
    return px_reader_open(f->paths, f->count, &options, &failure);
}

static bool describe_rows(px_reader *reader, px_text *text)
{
    for (px_rows rows; px_reader_next(reader, &rows, &failure);) {
        if (rows.count == 0)
            return true;
        for (size_t row = 0; row < rows.count; row++) {
            px_text_format(text, "\n%s:%zu:", rows.file, rows.lines[row]);
            for (size_t column = 0; column < rows.width; column++) {
                px_text_add(text, px_rows_cell(&rows, row, column));
                px_text_put(text, "|");
            }
            if (px_reader_is_sparse(reader))
                px_text_format(text, "%u", px_reader_sparse_rows(reader)[row].pairs[1].index);
        }
    }
    return false;
}

static void take_note(void *context, __attribute__((unused)) px_verbosity verbosity,
                      const char *message)
{
    px_text_add(context, (px_span){message, strlen(message) + 1});
}

typedef struct {
    px_text rows, notes;
} account;

static void account_free(account *a)
{
    px_text_free(&a->rows);
    px_text_free(&a->notes);
}

static bool read_alone(const fixture *f, account *a)
{
    const px_monitor monitor = {.tell = take_note, .context = &a->notes};
    PX_AUTO_POINTER(px_reader) reader = open_files(f, &monitor);
    return reader && describe_rows(reader, &a->rows);
}

static bool read_in_shares(const fixture *f, size_t ranks, account *a)
{
    const px_monitor monitor = {.tell = take_note, .context = &a->notes};
    px_reader *readers[MOST_RANKS] = {0};
    px_range_survey surveys[MOST_RANKS];
    px_bookmark ends[MOST_RANKS];
    bool ok = true;
    for (size_t rank = 0; ok && rank < ranks; rank++) {
        px_reader *r = readers[rank] = open_files(f, rank == 0 ? &monitor : NULL);
        ok = r && px_operands_measure(&r->files, NULL, true, &failure) &&
             px_survey_range(r, rank, ranks, &surveys[rank], &failure) &&
             px_find_share_end(r, surveys, rank, &ends[rank], &failure) &&
             px_enter_share(r, ends, rank, &failure) && describe_rows(r, &a->rows);
        if (ok) {
            const size_t *starts = r->files.starts;
            const size_t bytes =
                starts[r->to.file] + r->to.offset - starts[r->from.file] - r->from.offset;
            EXPECT(bytes <= starts[f->count] / ranks + 4 * (f->padding + 200),
                   "a share has %zu of %zu bytes", bytes, starts[f->count]);
            px_text_add(&a->notes, px_text_span(&r->notes));
        }
    }
    for (size_t rank = 0; rank < ranks; rank++)
        px_reader_free(readers[rank]);
    return ok;
}

static void compare(fixture *f, int round)
{
    const size_t ranks = 1 + below(f, MOST_RANKS);
    PX_AUTO(account) alone = {0}, shared = {0};
    write_files(f);
    const bool read = read_alone(f, &alone);
    const px_error expected = failure;
    const bool read_shares = read_in_shares(f, ranks, &shared);
    for (size_t i = 0; i < f->count; i++)
        unlink(f->paths[i]);
    EXPECT(read == !f->fault, "round %d: %s", round, read ? "no fault" : expected.message);
    EXPECT(read_shares == read, "round %d: %s", round, failure.message);
    if (!read) {
        const size_t place = strcspn(expected.message, " ");
        EXPECT(strncmp(failure.message, expected.message, place + 1) == 0, "round %d: %s, not %s",
               round, failure.message, expected.message);
        return;
    }
    EXPECT(px_span_equal(px_text_span(&shared.rows), px_text_span(&alone.rows)),
           "round %d: the rows differ", round);
    EXPECT(px_span_equal(px_text_span(&shared.notes), px_text_span(&alone.notes)),
           "round %d: the notes differ", round);
}

START_TEST(shares_of_a_few_rows_make_the_table)
{
    fixture f = {.random = {1}, .rows = 8};
    for (int round = 0; round < 300; round++)
        compare(&f, round);
}
END_TEST

/* Beyond the first block, a rank starts in the middle of a file. */
START_TEST(shares_of_many_blocks_make_the_table)
{
    fixture f = {.random = {2}, .rows = 1500, .padding = 4000};
    for (int round = 0; round < 8; round++)
        compare(&f, round);
}
END_TEST

/* A rank's whole range may lie within one row, whose end is several windows away. */
START_TEST(shares_of_long_rows_make_the_table)
{
    fixture f = {.random = {4}, .rows = 6, .padding = 900000};
    for (int round = 0; round < 4; round++)
        compare(&f, round);
}
END_TEST

START_TEST(the_first_fault_is_found_on_its_true_line)
{
    fixture f = {.random = {3}, .rows = 1000, .padding = 5000};
    for (int round = 0; round < 8; round++) {
        f.fault = PICK(&f, "short\n", PX_FAILURE_MARK " stop\n", "a \" strays\n");
        compare(&f, round);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, shares_of_a_few_rows_make_the_table);
    tcase_add_test(plain, shares_of_many_blocks_make_the_table);
    tcase_add_test(plain, shares_of_long_rows_make_the_table);
    tcase_add_test(plain, the_first_fault_is_found_on_its_true_line);
}
