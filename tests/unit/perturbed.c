/* Perturbed rows are x * gain + offset, however the data is stored. */
#include "unit.h"

#include "learn/data/perturbed.h"

#include <float.h>

enum { ROWS = 7, COLUMNS = 9, SCENARIOS = 5, VALUES = 4 };

static double draw(px_random *random)
{
    static const double values[] = {0, 0, 0, 1, -1, 0.1, 3, 255, -DBL_MAX};
    return values[px_random_below(random, PX_LENGTH(values))];
}

static void draw_rows(px_random *random, px_data *data, double rows[ROWS][COLUMNS])
{
    for (size_t i = 0; i < ROWS; i++) {
        uint32_t indices[COLUMNS];
        double values[COLUMNS];
        size_t count = 0;
        for (size_t j = 0; j < data->columns; j++) {
            indices[count] = (uint32_t)j;
            values[count] = rows[i][j] = draw(random);
            count += values[count] != 0;
        }
        MUST(data->storage == PX_SPARSE
                 ? px_data_append_entries(data, (px_entries){indices, values, count}, &failure)
                 : px_data_append(data, &(px_matrix){rows[i], 1, data->columns, 0}, &failure));
    }
}

static size_t draw_column(px_random *random)
{
    const size_t column = px_random_below(random, VALUES + 2);
    return column < VALUES ? column : PX_NONE;
}

static void check_row(const px_perturbed *result, size_t at, const double *row,
                      const px_perturbations *set, size_t scenario)
{
    double found[COLUMNS];
    bool overflowed = false;
    px_data_row(&result->data, at, found);
    for (size_t j = 0; j < result->data.columns; j++) {
        const double expected =
            j < set->features ? row[j] * px_gain(set, scenario, j) + px_offset(set, scenario, j)
                              : row[j];
        overflowed |= isinf(expected);
        EXPECT(found[j] == (isinf(expected) ? 0 : expected), "%g for %g", found[j], expected);
    }
    EXPECT(result->overflowed[at] == overflowed, "the overflow of row %zu", at);
}

START_TEST(rows_are_perturbed_as_the_formula_says)
{
    px_random random = px_random_stream(5, (uint64_t)_i);
    PX_AUTO(px_perturbed) result = {0};
    for (size_t trial = 0; trial < 100; trial++) {
        double rows[ROWS][COLUMNS], values[SCENARIOS * VALUES];
        size_t gain_of[COLUMNS], offset_of[COLUMNS];
        PX_AUTO(px_data) data = {.columns = COLUMNS, .storage = _i ? PX_SPARSE : PX_BYTES};
        const px_perturbations set = {.count = SCENARIOS,
                                      .features = _i ? 1 + trial % COLUMNS : COLUMNS,
                                      .values = {values, SCENARIOS, VALUES, 0},
                                      .gain_of = gain_of,
                                      .offset_of = offset_of,
                                      .has_offsets = trial % 2};
        draw_rows(&random, &data, rows);
        for (size_t i = 0; i < PX_LENGTH(values); i++)
            values[i] = draw(&random);
        for (size_t j = 0; j < COLUMNS; j++) {
            gain_of[j] = draw_column(&random);
            offset_of[j] = set.has_offsets ? draw_column(&random) : PX_NONE;
        }
        const size_t first = trial % SCENARIOS, count = SCENARIOS - first;
        MUST(px_perturb(&result, &data, &set, first, count, &failure));
        ck_assert_uint_eq(result.data.rows, ROWS * count);
        for (size_t i = 0; i < result.data.rows; i++)
            check_row(&result, i, rows[i / count], &set, first + i % count);
    }
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, rows_are_perturbed_as_the_formula_says, 0, 2);
}
