/* Storage, scaling, and the conversion of cells. */
#include "learn/data/converter.h"
#include "learn/data/scaling.h"
#include "table/number.h"
#include "table/reader.h"
#include "table/short_number.h"
#include "unit.h"

#include <omp.h>

enum { WIDEST = 2500 };

static double draw(px_random *random, px_storage storage)
{
    const double byte = (double)px_random_below(random, 256);
    if (px_random_below(random, 4) == 0)
        return 0;
    return storage == PX_BYTES ? byte : storage == PX_FLOATS ? (byte - 99) / 8 : 1e6 + byte / 10;
}

static void add_rows(px_data *data, px_matrix *twin, size_t count, px_storage storage,
                     px_random *random)
{
    PX_AUTO(px_matrix) rows = {0};
    MUST(px_matrix_resize(&rows, count, data->columns, &failure));
    for (size_t i = 0; i < count * rows.columns; i++)
        rows.values[i] = draw(random, storage);
    MUST(px_matrix_append(twin, &rows, &failure));
    if (data->storage != PX_SPARSE)
        MUST(px_data_append(data, &rows, &failure));
    for (size_t row = 0; data->storage == PX_SPARSE && row < count; row++) {
        uint32_t indices[WIDEST];
        double values[WIDEST];
        size_t filled = 0;
        for (uint32_t j = 0; j < rows.columns; j++) {
            indices[filled] = j;
            values[filled] = px_row(&rows, row)[j];
            filled += values[filled] != 0;
        }
        EXPECT(px_data_append_entries(data, (px_entries){indices, values, filled}, &failure), "%s",
               failure.message);
    }
}

static void expect_rows(const px_data *data, const px_matrix *twin)
{
    double values[WIDEST];
    ck_assert_uint_eq(data->rows, twin->rows);
    ck_assert_uint_eq(data->columns, twin->columns);
    for (size_t row = 0; row < data->rows; row++) {
        px_data_row(data, row, values);
        for (size_t j = 0; j < data->columns; j++)
            EXPECT(values[j] == px_row(twin, row)[j], "row %zu, column %zu: %.17g, not %.17g", row,
                   j, values[j], px_row(twin, row)[j]);
    }
}

START_TEST(data_widens_only_as_needed_and_loses_nothing)
{
    static const px_storage steps[][3] = {{PX_BYTES, PX_FLOATS, PX_DOUBLES},
                                          {PX_BYTES, PX_DOUBLES, PX_BYTES},
                                          {PX_FLOATS, PX_BYTES, PX_FLOATS}};
    px_random random = {1};
    PX_AUTO(px_data) data = {.columns = 37};
    PX_AUTO(px_matrix) twin = {0};
    for (size_t step = 0, widest = PX_BYTES; step < PX_LENGTH(*steps); step++) {
        add_rows(&data, &twin, 5000, steps[_i][step], &random);
        widest = px_max(widest, steps[_i][step]);
        ck_assert_uint_eq(data.storage, widest);
        expect_rows(&data, &twin);
    }
}
END_TEST

START_TEST(rows_are_gathered_from_any_storage)
{
    static const uint32_t rows[] = {8, 0, 8, 3};
    px_random random = {2};
    PX_AUTO(px_data) data = {.columns = 5, .storage = _i}, gathered = {0};
    PX_AUTO(px_matrix) twin = {0}, expected = {0};
    add_rows(&data, &twin, 9, _i, &random);
    MUST(px_data_gather(&gathered, &data, rows, PX_LENGTH(rows), &failure));
    MUST(px_matrix_gather(&expected, &twin, rows, PX_LENGTH(rows), &failure));
    expect_rows(&gathered, &expected);
}
END_TEST

static void expect_scaling(const px_data *data, const px_matrix *twin)
{
    PX_AUTO(px_scaling) range = {0}, standard = {0}, serial = {0};
    omp_set_num_threads(3);
    MUST(px_scaling_fit(&range, PX_SCALE_RANGE, data, &failure));
    MUST(px_scaling_fit(&standard, PX_SCALE_STANDARD, data, &failure));
    omp_set_num_threads(1);
    MUST(px_scaling_fit(&serial, PX_SCALE_STANDARD, data, &failure));
    for (size_t j = 0; j < twin->columns; j++) {
        double low = INFINITY, high = -INFINITY;
        long double sum = 0, squares = 0;
        for (size_t row = 0; row < twin->rows; row++) {
            low = fmin(low, px_row(twin, row)[j]);
            high = fmax(high, px_row(twin, row)[j]);
            sum += px_row(twin, row)[j];
        }
        const double mean = (double)(sum / twin->rows);
        for (size_t row = 0; row < twin->rows; row++)
            squares += (px_row(twin, row)[j] - mean) * (px_row(twin, row)[j] - mean);
        const double deviation = low < high ? sqrt((double)(squares / twin->rows)) : 1;
        EXPECT(range.offsets[j] == low && range.divisors[j] == (low < high ? high - low : 1),
               "the range of column %zu", j);
        EXPECT(fabs(standard.offsets[j] - mean) <= 1e-11 * deviation &&
                   fabs(standard.divisors[j] - deviation) <= 1e-11 * deviation,
               "column %zu: %.17g and %.17g, not %.17g and %.17g", j, standard.offsets[j],
               standard.divisors[j], mean, deviation);
        EXPECT(standard.offsets[j] == serial.offsets[j] &&
                   standard.divisors[j] == serial.divisors[j],
               "column %zu depends on the threads", j);
    }
}

START_TEST(scaling_equals_the_textbook)
{
    static const size_t shapes[][2] = {{1, 3}, {2, 40}, {700, WIDEST}, {250000, 1}};
    px_random random = {3};
    for (size_t i = 0; i < PX_LENGTH(shapes); i++) {
        PX_AUTO(px_data) data = {.columns = shapes[i][1], .storage = _i};
        PX_AUTO(px_matrix) twin = {0};
        add_rows(&data, &twin, shapes[i][0], _i, &random);
        expect_scaling(&data, &twin);
    }
}
END_TEST

static bool standardise(double *values, size_t count)
{
    PX_AUTO(px_data) data = {.columns = 1};
    PX_AUTO(px_scaling) scaling = {0};
    MUST(px_data_append(&data, &(px_matrix){values, count, 1, count}, &failure));
    if (!px_scaling_fit(&scaling, PX_SCALE_STANDARD, &data, &failure))
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - scaling.offsets[0]) / scaling.divisors[0];
    return true;
}

START_TEST(scaling_holds_at_any_magnitude)
{
    double pairs[][2] = {{1e-20, 3e-20},
                         {0x1p-1070, 0x3p-1070},
                         {1e308, 1.6e308},
                         {1e15, 1e15 + 1},
                         {-8e307, 8e307}};
    for (size_t i = 0; i < PX_LENGTH(pairs); i++) {
        MUST(standardise(pairs[i], 2));
        ck_assert_double_eq_tol(pairs[i][0], -1, 1e-15);
        ck_assert_double_eq_tol(pairs[i][1], 1, 1e-15);
    }
    double constant[1000];
    for (size_t i = 0; i < PX_LENGTH(constant); i++)
        constant[i] = 14.62;
    MUST(standardise(constant, PX_LENGTH(constant)));
    ck_assert_double_eq(constant[0], 0);
    ck_assert(!standardise((double[]){-1e308, 1e308}, 2));
}
END_TEST

/* The bytes beyond the cell are as random as those in it. */
START_TEST(short_numbers_equal_the_full_parser)
{
    static const char alphabet[] =
        "0123456789012345678901234567890123456789....--+e/:, \x1e>\xfa\xff";
    px_random random = {4};
    size_t short_ones = 0, tiny_ones = 0;
    for (int round = 0; round < 1000000; round++) {
        char bytes[PX_CELL_SLACK];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = alphabet[px_random_below(&random, sizeof alphabet)];
        const px_span cell = {bytes, px_random_below(&random, 11)};
        double expected, value;
        px_parse_number(cell, &expected);
        if (px_parse_short_number(cell, &value)) {
            short_ones++;
            EXPECT(value == expected && (value != 0 || !signbit(value)), "%.*s is not %.17g",
                   (int)cell.length, bytes, value);
        }
        uint32_t word;
        memcpy(&word, bytes, sizeof word);
        word = px_tiny_number(word, (uint32_t)cell.length);
        tiny_ones += !(word & PX_NOT_TINY);
        EXPECT(word & PX_NOT_TINY || word == expected, "%.*s is not %u", (int)cell.length, bytes,
               word);
    }
    ck_assert_uint_gt(short_ones, 200000);
    ck_assert_uint_gt(tiny_ones, 100000);
}
END_TEST

/* Later rows take from further down the list, so that the storage widens in later blocks. */
static void write_cells(px_text *text, size_t width, size_t height, px_random *random)
{
    static const char *const cells[] = {"0",     "7",      "42",       "255",   "007",
                                        "1.0",   "-0",     "NA",       "1e2",   "",
                                        "word",  "inf",    "256",      "-3",    "9999",
                                        "0.25",  "12345",  "+8",       "0.1",   ".5",
                                        "-2.75", "1e-300", "16777217", "1e999", "3.14159265358979"};
    for (size_t row = 0; row < height; row++) {
        const size_t choices = 4 + (PX_LENGTH(cells) - 3) * row / height;
        px_text_put(text, "1");
        for (size_t j = 1; j < width; j++)
            px_text_format(text, ",%s", cells[px_random_below(random, choices)]);
        px_text_put(text, "\n");
    }
}

static void expect_block(const px_converter *converter, const px_rows *rows, px_matrix *twin)
{
    const size_t first = twin->rows;
    MUST(px_matrix_resize(twin, first + rows->count, twin->columns, &failure));
    memset(px_row(twin, first), 0, rows->count * twin->columns * sizeof(double));
    px_odd_cell odd = {0};
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t i = 0; i < converter->count; i++) {
            double value;
            px_parse_number(px_rows_cell(rows, row, converter->routes[i].column), &value);
            if (isfinite(value))
                px_row(twin, first + row)[converter->routes[i].feature] = value;
            else
                EXPECT(px_converter_next_odd(converter, &odd) && odd.row == row && odd.route == i,
                       "line %zu: an odd cell is missed", rows->lines[row]);
        }
    }
    ck_assert(!px_converter_next_odd(converter, &odd));
}

START_TEST(the_converter_equals_a_cell_at_a_time)
{
    static const size_t widths[] = {2, 19, WIDEST};
    const size_t width = widths[_i];
    px_random random = {5};
    PX_AUTO(px_text) text = {0};
    PX_AUTO(px_converter) converter = {0};
    PX_AUTO(px_data) data = {0};
    omp_set_num_threads(3);
    write_cells(&text, width, 1000000 / width, &random);
    for (size_t column = 0; column < width; column++) {
        data.columns += column == 9;
        if (column != 4)
            MUST(px_converter_route(&converter, column, data.columns++, &failure));
    }
    PX_AUTO(px_matrix) twin = {.columns = data.columns};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open_text(
        "text", px_text_span(&text), &(px_reader_options){.overrides.no_header = true}, &failure);
    MUST(reader);
    for (px_rows rows; twin.rows < 1000000 / width;) {
        MUST(px_reader_next(reader, &rows, &failure) && rows.count > 0);
        MUST(px_converter_append(&converter, &rows, &data, &failure));
        expect_block(&converter, &rows, &twin);
    }
    expect_rows(&data, &twin);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, data_widens_only_as_needed_and_loses_nothing, 0, 3);
    tcase_add_loop_test(plain, rows_are_gathered_from_any_storage, PX_BYTES, PX_SPARSE + 1);
    tcase_add_loop_test(plain, scaling_equals_the_textbook, PX_BYTES, PX_SPARSE + 1);
    tcase_add_test(plain, scaling_holds_at_any_magnitude);
    tcase_add_test(plain, short_numbers_equal_the_full_parser);
    tcase_add_loop_test(plain, the_converter_equals_a_cell_at_a_time, 0, 3);
}
