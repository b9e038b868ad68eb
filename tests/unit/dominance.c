#include "mcou/dominance/dominance.h"
#include "base/memory.h"
#include "base/sort.h"
#include "unit.h"

#include <omp.h>

/* The definition, word for word. */
static bool dominates(const px_matrix *scores, size_t first, size_t second)
{
    const size_t criteria = px_criterion_count(scores);
    const double *a = px_row(scores, first), *b = px_row(scores, second);
    bool a_lacks = false, b_lacks = false, worse = false, better = false;
    for (size_t j = 0; j < criteria; j++) {
        a_lacks |= isnan(a[j]);
        b_lacks |= isnan(b[j]);
        worse |= a[j] > b[j];
        better |= a[j] < b[j];
    }
    if (a_lacks || b_lacks)
        return !a_lacks;
    return a[criteria] > 0 || b[criteria] > 0 ? a[criteria] < b[criteria] : better && !worse;
}

typedef enum { UNIFORM, TIED, ONE_FRONT, CLIFF, AWKWARD, SHAPES } shape;

static px_matrix make_scores(px_random *random, size_t count, size_t criteria, shape kind)
{
    static const double awkward[] = {-INFINITY, -1e308, -0.0, 0.0,   5e-324,
                                     1,         1,      2,    1e308, INFINITY};
    static const double violations[] = {0, 0, 0, 0, 0, 0.5, 0.5, 2, INFINITY};
    px_matrix scores = {0};
    MUST(px_matrix_resize(&scores, count, criteria + 1, &failure));
    for (size_t i = 0; i < count; i++) {
        double *score = px_row(&scores, i), sum = 0;
        for (size_t j = 0; j < criteria; j++) {
            score[j] = kind == TIED      ? (double)px_random_below(random, 6)
                       : kind == AWKWARD ? awkward[px_random_below(random, PX_LENGTH(awkward))]
                                         : px_random_unit(random);
            sum += score[j];
        }
        score[0] -= kind == ONE_FRONT ? sum - 0.02 * px_random_unit(random) : 0;
        if (kind == CLIFF && criteria > 2) /* long staircases, and now and then a landslide */
            score[2] = -score[1] - (i % 32 == 0) * score[0] * px_random_unit(random) / 4;
        score[criteria] =
            kind == AWKWARD ? violations[px_random_below(random, PX_LENGTH(violations))] : 0;
        if (kind == AWKWARD && i % 17 == 3)
            score[i % criteria] = NAN;
    }
    return scores;
}

/* From one row that is compared with all others to the next. */
static size_t stride_for(const px_matrix *scores)
{
    return full_or_quick(1, 1 + scores->rows / 300);
}

static void expect_counts_and_front(const px_matrix *scores, px_compute *compute)
{
    PX_AUTO(px_arena) arena = {0};
    uint32_t *counts = PX_NEW(&arena, uint32_t, scores->rows);
    bool *on_front = PX_NEW(&arena, bool, scores->rows);
    MUST(px_count_dominators(scores, compute, counts, &failure));
    MUST(px_find_front(scores, compute, on_front, &failure));
    for (size_t i = 0; i < scores->rows; i += stride_for(scores)) {
        uint32_t expected = 0;
        for (size_t j = 0; j < scores->rows; j++)
            expected += dominates(scores, j, i);
        EXPECT(counts[i] == expected, "row %zu of %zu: %u, not %u", i, scores->rows, counts[i],
               expected);
        EXPECT(on_front[i] == (expected == 0 && px_standing_of(scores, i) == PX_IS_FEASIBLE),
               "row %zu of %zu", i, scores->rows);
    }
}

static void expect_points_of_front(const px_matrix *scores, px_compute *compute)
{
    const size_t criteria = px_criterion_count(scores);
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_front) front = {0};
    bool *on_front = PX_NEW(&arena, bool, scores->rows);
    uint32_t *rows = PX_NEW(&arena, uint32_t, scores->rows), count = 0, points = 0;
    MUST(px_find_front(scores, compute, on_front, &failure));
    for (uint32_t row = 0; row < scores->rows; row++)
        if (on_front[row])
            rows[count++] = row;
    MUST(px_sort_rows(scores, 0, criteria, rows, count, &failure));
    MUST(px_front_make(&front, scores, &failure));
    for (size_t i = 0; i < count; i++) {
        const double *row = px_row(scores, rows[i]);
        points += i == 0 || !px_same_values(row, px_row(scores, rows[i - 1]), criteria);
        EXPECT(points <= front.points.rows &&
                   px_same_values(px_row(&front.points, points - 1), row, criteria),
               "row %zu", i);
    }
    ck_assert(front.rows == count && front.points.rows == points);
}

/* Only the true ranks satisfy this for every row. */
static void expect_ranks(const px_matrix *scores)
{
    PX_AUTO(px_arena) arena = {0};
    uint32_t *ranks = PX_NEW(&arena, uint32_t, scores->rows);
    MUST(px_rank(scores, ranks, &failure));
    for (size_t i = 0; i < scores->rows; i += stride_for(scores)) {
        uint32_t highest = px_standing_of(scores, i) == PX_IS_INCOMPLETE;
        for (size_t j = 0; j < scores->rows; j++)
            highest = ranks[j] > highest && dominates(scores, j, i) ? ranks[j] : highest;
        EXPECT(ranks[i] == highest + 1, "row %zu of %zu: %u, not %u", i, scores->rows, ranks[i],
               highest + 1);
    }
}

static const size_t criteria_counts[] = {1, 2, 3, 4, 7}, sizes[] = {0, 1, 2, 33, 65, 257, 1500};

START_TEST(counts_and_fronts_equal_all_pairs)
{
    PX_AUTO(px_compute) compute = open_test_device();
    px_random random = {9};
    for (size_t round = 0; round < SHAPES * PX_LENGTH(sizes); round++) {
        PX_AUTO(px_matrix) scores =
            make_scores(&random, sizes[round / SHAPES], criteria_counts[_i], round % SHAPES);
        expect_counts_and_front(&scores, &compute);
        expect_points_of_front(&scores, &compute);
    }
    ck_assert(has_run_a_kernel() == (compute.choice == PX_DEVICE_OPENCL));
}
END_TEST

START_TEST(ranks_equal_all_pairs)
{
    px_random random = {10};
    for (size_t round = 0; round < SHAPES * PX_LENGTH(sizes); round++) {
        PX_AUTO(px_matrix) scores =
            make_scores(&random, sizes[round / SHAPES], criteria_counts[_i], round % SHAPES);
        expect_ranks(&scores);
    }
}
END_TEST

START_TEST(dividing_on_threads_equals_all_pairs)
{
    px_compute compute = {.choice = PX_DEVICE_CPU};
    px_random random = {11};
    PX_AUTO(px_matrix) scores = make_scores(&random, _i == 3 ? 9000 : 18000, _i, UNIFORM);
    omp_set_num_threads(3);
    expect_counts_and_front(&scores, &compute);
    expect_ranks(&scores);
}
END_TEST

/* Each point goes in at the head of its staircase. */
START_TEST(long_staircases_are_ranked_right)
{
    enum { COUNT = 100000 };
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_matrix) scores = {0};
    uint32_t *ranks = PX_NEW(&arena, uint32_t, COUNT);
    MUST(px_matrix_resize(&scores, COUNT, 4, &failure));
    for (size_t i = 0; i < COUNT; i++) {
        const double step = (double)(i - i % 2), lag = 0.5 * (double)(i % 2);
        memcpy(px_row(&scores, i), (double[]){step + lag, -step + lag, step + lag, 0},
               4 * sizeof(double));
    }
    MUST(px_rank(&scores, ranks, &failure));
    for (size_t i = 0; i < COUNT; i++)
        EXPECT(ranks[i] == 1 + i % 2, "row %zu", i);
}
END_TEST

TESTS
{
    tcase_add_loop_test(on_device, counts_and_fronts_equal_all_pairs, 0,
                        PX_LENGTH(criteria_counts));
    tcase_add_loop_test(plain, ranks_equal_all_pairs, 0, PX_LENGTH(criteria_counts));
    tcase_add_loop_test(plain, dividing_on_threads_equals_all_pairs, 3, 5);
    tcase_add_test(plain, long_staircases_are_ranked_right);
}
