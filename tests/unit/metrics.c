/* The metrics against their definitions. */
#include "unit.h"

#include "learn/score/metrics.h"

#include <float.h>

enum { MOST_ROWS = 200, CLASSES = 4 };

static double chance_of(const px_forecasts *f, size_t i, size_t class)
{
    const size_t column = f->columns[class];
    return column == PX_NONE ? 0 : px_row(f->probabilities, f->rows[i])[column];
}

static double auc_by_all_pairs(const px_forecasts *f)
{
    double total = 0, classes = 0;
    for (size_t c = 0; c < f->classes; c++) {
        double wins = 0, pairs = 0;
        for (size_t i = 0; i < f->count; i++) {
            for (size_t j = 0; j < f->count && f->truths[i] == c; j++) {
                const double own = chance_of(f, i, c), other = chance_of(f, j, c);
                pairs += f->truths[j] != c;
                wins += f->truths[j] == c ? 0 : own > other ? 1 : own == other ? 0.5 : 0;
            }
        }
        total += pairs > 0 ? wins / pairs : 0;
        classes += pairs > 0;
    }
    return classes > 0 ? total / classes : NAN;
}

START_TEST(forecasts_are_graded_by_their_definitions)
{
    px_random random = px_random_stream(1, (uint64_t)_i);
    const size_t columns[CLASSES] = {2, PX_NONE, 0, 1};
    const size_t levels = _i % 2 ? 3 : 1000, classes = 1 + px_random_below(&random, CLASSES);
    double values[MOST_ROWS * 3], loss = 0;
    uint32_t rows[MOST_ROWS], truths[MOST_ROWS];
    for (size_t i = 0; i < PX_LENGTH(values); i++)
        values[i] = (double)px_random_below(&random, levels + 1) / (double)levels;
    const px_matrix probabilities = {.values = values, .rows = MOST_ROWS, .columns = 3};
    const px_forecasts f = {&probabilities, columns, CLASSES,
                            rows,           truths,  1 + px_random_below(&random, MOST_ROWS)};
    for (size_t i = 0; i < f.count; i++) {
        rows[i] = (uint32_t)px_random_below(&random, MOST_ROWS);
        truths[i] = (uint32_t)px_random_below(&random, classes);
        loss -= log(fmax(chance_of(&f, i, truths[i]), DBL_EPSILON)) / (double)f.count;
    }

    px_grades grades;
    MUST(px_grade_forecasts(&f, &grades, &failure));
    const double auc = auc_by_all_pairs(&f), ours = grades.values[PX_AUC];
    EXPECT(same_number(ours, auc) || fabs(ours - auc) < 1e-14, "AUC %.17g, not %.17g", ours, auc);
    ck_assert_double_eq_tol(grades.values[PX_LOG_LOSS], loss, 1e-12);
}
END_TEST

/* Quarters stay exact at these offsets, so two passes without the offset give the answer. */
START_TEST(residuals_keep_their_digits_at_an_offset)
{
    static const double offsets[] = {0, 1e9, -1e15};
    const double offset = offsets[(size_t)_i % PX_LENGTH(offsets)];
    px_random random = px_random_stream(2, (uint64_t)_i);
    double truths[MOST_ROWS], mean = 0, squares = 0, sizes = 0, worst = 0, variation = 0;
    px_residuals residuals = {0};
    for (size_t i = 0; i < MOST_ROWS; i++) {
        const double miss = (double)px_random_below(&random, 9) / 4 - 1;
        truths[i] = (double)px_random_below(&random, 40) / 4;
        px_residuals_add(&residuals, offset + truths[i], offset + truths[i] + miss);
        mean += truths[i] / MOST_ROWS;
        squares += miss * miss;
        sizes += fabs(miss);
        worst = fmax(worst, fabs(miss));
    }
    for (size_t i = 0; i < MOST_ROWS; i++)
        variation += (truths[i] - mean) * (truths[i] - mean);

    px_grades grades;
    px_grade_residuals(&residuals, &grades);
    ck_assert_double_eq_tol(grades.values[PX_RMSE], sqrt(squares / MOST_ROWS), 1e-15);
    ck_assert_double_eq_tol(grades.values[PX_MAE], sizes / MOST_ROWS, 1e-15);
    ck_assert_double_eq(grades.values[PX_WORST_ERROR], worst);
    ck_assert_double_eq_tol(grades.values[PX_R2], 1 - squares / variation, 1e-14);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, forecasts_are_graded_by_their_definitions, 0, 40);
    tcase_add_loop_test(plain, residuals_keep_their_digits_at_an_offset, 0, 9);
}
