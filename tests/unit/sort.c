#include "base/sort.h"
#include "base/memory.h"
#include "unit.h"

#include <float.h>
#include <stdlib.h>

static int compare_rows(const void *first, const void *second, void *matrix)
{
    const uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    for (size_t column = 0; column < 3; column++) {
        const double a = px_row(matrix, i)[column], b = px_row(matrix, j)[column];
        if (!same_number(a, b))
            return a < b || isnan(b) ? -1 : 1;
    }
    return i < j ? -1 : 1;
}

START_TEST(sorts_as_qsort_does)
{
    static const double awkward[] = {0.0, -0.0, NAN, INFINITY, -INFINITY, DBL_MAX, 5e-324, -1, 1};
    static const size_t sizes[] = {0, 1, 2, 24, 25, 300, 50000};
    px_random random = {3};
    for (size_t round = 0; round < 3 * PX_LENGTH(sizes); round++) {
        const size_t count = sizes[round / 3];
        PX_AUTO(px_arena) arena = {0};
        PX_AUTO(px_matrix) matrix = {0};
        uint32_t *rows = PX_NEW(&arena, uint32_t, count),
                 *expected = PX_NEW(&arena, uint32_t, count);
        MUST(px_matrix_resize(&matrix, count, 3, &failure));
        for (size_t i = 0; i < 3 * count; i++)
            matrix.values[i] =
                round % 3 == 0   ? awkward[px_random_below(&random, PX_LENGTH(awkward))]
                : round % 3 == 1 ? 1 + DBL_EPSILON * (double)px_random_below(&random, 99)
                                 : tan(3 * px_random_unit(&random));
        for (uint32_t i = 0; i < count; i++)
            rows[i] = expected[i] = i;
        qsort_r(expected, count, sizeof *expected, compare_rows, &matrix);
        MUST(px_sort_rows(&matrix, 0, 3, rows, count, &failure));
        ck_assert_msg(memcmp(rows, expected, count * sizeof *rows) == 0, "round %zu", round);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, sorts_as_qsort_does);
}
