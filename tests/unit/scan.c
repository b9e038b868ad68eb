#include "table/scan.h"
#include "unit.h"

#include <omp.h>

enum { WIDTH = 3 };

/* Appends what scanning the text gives: its lines and cells, or the error. */
static void describe_scan(px_span text, char delimiter, bool libcsv_only, px_text *description)
{
    static const size_t places[WIDTH] = {0, 1, 2};
    PX_AUTO(px_text) copy = {0};
    PX_AUTO(px_scanner) scanner = {.delimiter = delimiter,
                                   .width = WIDTH,
                                   .places = places,
                                   .line = 1,
                                   .libcsv_only = libcsv_only};
    px_text_add(&copy, text);
    px_rows rows = {.file = "text", .text = copy.bytes, .width = WIDTH};
    if (!px_scan(&scanner, &rows, text.length, &failure)) {
        px_text_put(description, failure.message);
        return;
    }
    for (size_t row = 0; row < rows.count; row++) {
        px_text_format(description, "%zu", rows.lines[row]);
        for (size_t column = 0; column < WIDTH; column++) {
            const px_span cell = px_rows_cell(&rows, row, column);
            px_text_format(description, "<%.*s>", (int)cell.length, cell.bytes);
        }
    }
}

static const char *pick(px_random *random, const char *const *choices, size_t count)
{
    return choices[px_random_below(random, count)];
}

static const char *const line_ends[] = {"\n", "\r\n", "\r"};

START_TEST(the_direct_scan_equals_libcsv)
{
    enum { UNQUOTED = 8, WELL_QUOTED = 15 };
    static const char *const cells[] = {"",
                                        " ",
                                        "1",
                                        " a b ",
                                        "#x",
                                        "\t-2.5\t",
                                        "\u00e9",
                                        "a_long_cell_that_reaches_into_the_next_window_of_bytes",
                                        "\"\"",
                                        "\"1\"",
                                        " \" a \" ",
                                        "\"a,b;c\td\"",
                                        "\"\"\"\"",
                                        "\"a\nb\"",
                                        "\"a_long_cell_that_reaches_into_the_next_window\"",
                                        "\"",
                                        "a\"b",
                                        "\"a\"b\"",
                                        "\"a\" \"b\""};
    const size_t choices[] = {UNQUOTED, WELL_QUOTED, WELL_QUOTED, PX_LENGTH(cells), UNQUOTED};
    px_random random = {4};
    for (int round = 0; round < 10000; round++) {
        const char delimiter[] = {",;\t "[round % 4], '\0'};
        PX_AUTO(px_text) text = {0}, direct = {0}, libcsv = {0};
        for (size_t rows = px_random_below(&random, 8); rows > 0; rows--) {
            const size_t width =
                px_random_below(&random, 12) > 0 ? WIDTH : px_random_below(&random, 6);
            for (size_t column = 0; column < width; column++)
                px_text_format(&text, "%s%s", column > 0 ? delimiter : "",
                               pick(&random, cells, choices[round % PX_LENGTH(choices)]));
            if (rows > 1 || round % 3 > 0)
                px_text_put(&text, pick(&random, line_ends, PX_LENGTH(line_ends)));
        }
        describe_scan(px_text_span(&text), *delimiter, false, &direct);
        describe_scan(px_text_span(&text), *delimiter, true, &libcsv);
        EXPECT(px_span_equal(px_text_span(&direct), px_text_span(&libcsv)),
               "round %d: %.*s, but %.*s", round, (int)direct.length, direct.bytes,
               (int)libcsv.length, libcsv.bytes);
    }
}
END_TEST

/* Long stretches with and without quotes, so that the parts' edges fall everywhere. */
START_TEST(threads_find_the_cells_that_were_written)
{
    static const struct {
        const char *written, *meant;
        size_t lines;
    } cells[] = {{"12.5", "12.5", 0},
                 {"", "", 0},
                 {"\"a,b\"", "a,b", 0},
                 {"\"say \"\"hi\"\"\"", "say \"hi\"", 0},
                 {"\"two\r\nlines\"", "two\r\nlines", 1},
                 {" \"\n\n\" ", "\n\n", 2}};
    px_random random = {5};
    PX_AUTO(px_text) text = {0}, expected = {0};
    for (size_t row = 0, line = 1; row < 60000; row++, line++) {
        px_text_format(&text, "%zu", row);
        px_text_format(&expected, "%zu<%zu>", line, row);
        for (size_t column = 1; column < WIDTH; column++) {
            const size_t i = px_random_below(&random, row / 20000 == 1 ? 2 : PX_LENGTH(cells));
            px_text_format(&text, ",%s", cells[i].written);
            px_text_format(&expected, "<%s>", cells[i].meant);
            line += cells[i].lines;
        }
        px_text_put(&text, pick(&random, line_ends, PX_LENGTH(line_ends)));
    }
    for (int threads = 1; threads <= 12; threads++) {
        PX_AUTO(px_text) found = {0};
        omp_set_num_threads(threads);
        describe_scan(px_text_span(&text), ',', false, &found);
        ck_assert_msg(px_span_equal(px_text_span(&found), px_text_span(&expected)), "%d threads",
                      threads);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, the_direct_scan_equals_libcsv);
    tcase_add_test(plain, threads_find_the_cells_that_were_written);
}
