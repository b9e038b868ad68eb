#include "mcou/judge/measure.h"

#include "unit.h"

#include <stdlib.h>

enum { MOST = 40, MOST_WEIGHT = 4 };

static int compare_numbers(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The twin repeats each outcome 100 times for each unit of weight, so a share in % is a place. */
static double measure_by_sorting(px_measure_kind kind, size_t percent, const px_outcome *outcomes,
                                 size_t count)
{
    static double copies[100 * MOST * MOST_WEIGHT];
    size_t all = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 100 * (size_t)outcomes[i].weight; k++)
            copies[all++] = outcomes[i].loss;
    qsort(copies, all, sizeof *copies, compare_numbers);
    const size_t below = all / 100 * percent;
    if (kind == PX_QUANTILE)
        return copies[px_max(below, 1) - 1];
    const size_t first = kind == PX_MEAN ? 0 : px_min(below, all - 1);
    double sum = 0;
    for (size_t i = first; i < all; i++)
        sum += copies[i];
    return sum / (double)(all - first);
}

START_TEST(equals_its_twin_with_ties_weights_and_infinities)
{
    px_random random = {1};
    for (int i = 0; i < 6000; i++) {
        const size_t count = 1 + px_random_below(&random, MOST);
        const size_t percent = 5 * px_random_below(&random, 21);
        const px_measure measure = {PX_MEAN + i % 3, (double)percent / 100};
        px_outcome outcomes[MOST];
        for (uint32_t s = 0; s < count; s++) {
            const double loss = (double)px_random_below(&random, i % 5 ? 1000 : 4) - 2;
            const size_t weight = i % 2 || s == 0 ? 1 : px_random_below(&random, MOST_WEIGHT + 1);
            outcomes[s] =
                (px_outcome){loss > 990 ? (i % 4 ? INFINITY : -INFINITY) : loss, (double)weight, s};
        }
        const double expected = measure_by_sorting(measure.kind, percent, outcomes, count);
        for (size_t s = 0; s < count; s++)
            outcomes[s].weight *= 0.1; /* which is not exact */
        const double found = px_measure_outcomes(measure, outcomes, count).loss;
        EXPECT(found == expected || fabs(found - expected) < 1e-9, "case %d: %.17g, not %.17g", i,
               found, expected);
    }
}
END_TEST

START_TEST(never_skips_nan)
{
    for (px_measure_kind kind = PX_WORST; kind <= PX_REGRET; kind++) {
        px_outcome outcomes[] = {{1, 1, 0}, {NAN, 0, 1}, {2, 1, 2}};
        const px_outcome found = px_measure_outcomes((px_measure){kind, 0.1}, outcomes, 3);
        ck_assert(isnan(found.loss) && found.scenario == 1);
    }
}
END_TEST

START_TEST(a_mean_loses_nothing_to_rounding)
{
    const px_measure mean = {.kind = PX_MEAN};
    px_outcome equal[] = {{0.1, 1, 0}, {0.1, 1, 1}, {0.1, 1, 2}};
    px_outcome cancelling[] = {{1e20, 1, 0}, {3, 1, 1}, {-1e20, 1, 2}};
    ck_assert(px_measure_outcomes(mean, equal, 3).loss == 0.1);
    ck_assert(px_measure_outcomes(mean, cancelling, 3).loss == 1);
}
END_TEST

TESTS
{
    tcase_add_test(plain, equals_its_twin_with_ties_weights_and_infinities);
    tcase_add_test(plain, never_skips_nan);
    tcase_add_test(plain, a_mean_loses_nothing_to_rounding);
}
