#include "mcou/evolution/thin.h"
#include "base/sort.h"
#include "mcou/evolution/boxes.h"
#include "mcou/evolution/chain.h"
#include "mcou/evolution/volume.h"
#include "unit.h"

#include <stdlib.h>

enum { MOST = 40, CHAIN_LENGTH = 14, MOST_CRITERIA = 9, LARGE = 8 * PX_BOXES_PER_CELL };

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Cuts space along all coordinates, and gives each cell to the point that alone covers it. */
static void exclusive_volumes(const px_matrix *points, const bool *alive, double *volumes)
{
    const size_t count = points->rows;
    double cuts[3][MOST + 1] = {{0}};
    for (size_t axis = 0; axis < points->columns; axis++) {
        for (size_t i = 0; i <= count; i++)
            cuts[axis][i] = i < count ? px_row(points, i)[axis] : PX_VOLUME_REFERENCE;
        qsort(cuts[axis], count, sizeof(double), compare_values);
    }
    memset(volumes, 0, count * sizeof *volumes);
    for (size_t cell = 0; cell < count * count * (points->columns == 3 ? count : 1); cell++) {
        const size_t at[] = {cell % count, cell / count % count, cell / count / count};
        size_t owners = 0, owner = 0;
        double volume = 1;
        for (size_t i = 0; i < count; i++) {
            bool covers = alive[i];
            for (size_t axis = 0; axis < points->columns; axis++)
                covers = covers && px_row(points, i)[axis] <= cuts[axis][at[axis]];
            owners += covers;
            owner = covers ? i : owner;
        }
        for (size_t axis = 0; axis < points->columns; axis++)
            volume *= cuts[axis][at[axis] + 1] - cuts[axis][at[axis]];
        volumes[owner] += owners == 1 ? volume : 0;
    }
}

/* Points of one front: on a sphere, or on a coarse lattice in a plane, with ties and repeats. */
static px_matrix make_front(px_random *random, size_t count, size_t criteria, bool lattice)
{
    px_matrix scores = {0};
    MUST(px_matrix_resize(&scores, count, criteria + 1, &failure));
    for (size_t i = 0; i < count; i++) {
        double *score = px_row(&scores, i), sum = 0, squares = 0;
        for (size_t j = 0; j < criteria; j++) {
            score[j] = !lattice           ? px_random_unit(random)
                       : j + 1 < criteria ? (double)px_random_below(random, 5)
                                          : -sum;
            sum += score[j];
            squares += score[j] * score[j];
        }
        for (size_t j = 0; j < criteria && !lattice; j++)
            score[j] *= pow(100, (double)j) / sqrt(squares);
        score[criteria] = 0;
    }
    return scores;
}

static const uint32_t *all_rows(void)
{
    static uint32_t rows[LARGE];
    for (uint32_t i = 0; i < LARGE; i++)
        rows[i] = i;
    return rows;
}

START_TEST(exclusive_volumes_equal_a_count_of_cells)
{
    px_random random = {6};
    for (size_t round = 0; round < full_or_quick(12, 2); round++) {
        const size_t count = 1 + px_random_below(&random, MOST);
        PX_AUTO(px_matrix) scores = make_front(&random, count, 3, round % 2), points = {0};
        MUST(px_scale_scores(&scores, all_rows(), count, &points, &failure));
        PX_AUTO_POINTER(px_volumes) volumes = px_volumes_new(&points, &failure);
        bool alive[MOST];
        memset(alive, true, sizeof alive);
        for (size_t gone = 0; gone < count; gone++) {
            double expected[MOST];
            exclusive_volumes(&points, alive, expected);
            for (size_t i = gone; i < count; i++)
                EXPECT(fabs(px_exclusive_volume(volumes, i) - expected[i]) < 1e-13,
                       "round %zu, point %zu", round, i);
            px_volumes_remove(volumes, gone);
            alive[gone] = false;
        }
    }
}
END_TEST

static void box_sides(const px_matrix *points, const bool *alive, size_t point, double *sides)
{
    const double *own = px_row(points, point);
    for (size_t j = 0; j < points->columns; j++) {
        sides[j] = 1 - own[j] + 0.1;
        for (size_t other = 0; other < points->rows; other++) {
            const double *rival = px_row(points, other);
            bool limits = alive[other] && other != point;
            for (size_t k = 0; k < points->columns; k++)
                limits = limits && rival[j] - own[j] >= rival[k] - own[k];
            sides[j] = limits ? fmin(sides[j], rival[j] - own[j]) : sides[j];
        }
    }
}

static void box_volumes(const px_matrix *points, const bool *alive, double *volumes)
{
    for (size_t i = 0; i < points->rows; i++) {
        double sides[MOST_CRITERIA];
        box_sides(points, alive, i, sides);
        volumes[i] = 1;
        for (size_t j = 0; j < points->columns; j++)
            volumes[i] *= sides[j];
    }
}

START_TEST(boxes_equal_a_comparison_of_all_pairs)
{
    const size_t criteria = (size_t)_i;
    px_random random = {9};
    for (size_t round = 0; round < 6; round++) {
        const size_t count = 1 + px_random_below(&random, MOST);
        PX_AUTO(px_matrix) scores = make_front(&random, count, criteria, round % 2), points = {0};
        MUST(px_scale_scores(&scores, all_rows(), count, &points, &failure));
        PX_AUTO_POINTER(px_boxes) boxes = px_boxes_new(&points, &failure);
        bool alive[MOST];
        memset(alive, true, sizeof alive);
        for (size_t gone = 0; gone < count; gone++) {
            for (size_t i = gone; i < count; i++) {
                double expected[MOST_CRITERIA], sides[MOST_CRITERIA];
                box_sides(&points, alive, i, expected);
                px_boxes_sides(boxes, i, sides);
                EXPECT(px_same_values(sides, expected, criteria), "round %zu, point %zu", round, i);
            }
            px_boxes_remove(boxes, gone);
            alive[gone] = false;
        }
    }
}
END_TEST

static size_t least_contributor(const px_matrix *points, const bool *alive)
{
    double volumes[MOST];
    size_t least = PX_NONE;
    (points->columns > 3 ? box_volumes : exclusive_volumes)(points, alive, volumes);
    for (size_t i = 0; i < points->rows; i++) {
        bool is_best = false;
        for (size_t j = 0; j < points->columns; j++)
            is_best |= px_row(points, i)[j] == 0;
        if (alive[i] && !is_best && (least == PX_NONE || volumes[i] < volumes[least]))
            least = i;
    }
    return least;
}

START_TEST(thinning_removes_the_least_contributor_each_time)
{
    const size_t criteria = (size_t)_i;
    px_random random = {7};
    for (size_t round = 0; round < full_or_quick(5, 1); round++) {
        PX_AUTO(px_matrix) scores = make_front(&random, MOST, criteria, false), points = {0};
        MUST(px_scale_scores(&scores, all_rows(), MOST, &points, &failure));
        bool expected[MOST], kept[MOST];
        memset(expected, true, sizeof expected);
        for (size_t wanted = MOST - 1; wanted >= criteria; wanted--) {
            expected[least_contributor(&points, expected)] = false;
            MUST(px_thin(&scores, all_rows(), MOST, wanted, kept, &failure));
            ck_assert_mem_eq(kept, expected, sizeof kept);
        }
    }
}
END_TEST

/* Of points in the order of their first criterion, up to (2, 2). */
static double area_of(const px_matrix *points, const bool *chosen)
{
    double area = 0, ceiling = 2;
    for (size_t i = 0; i < points->rows; i++) {
        area += chosen[i] ? (2 - px_row(points, i)[0]) * (ceiling - px_row(points, i)[1]) : 0;
        ceiling = chosen[i] ? px_row(points, i)[1] : ceiling;
    }
    return area;
}

/* Tries each subset with both ends whose i-th point is near the i-th of `start`. */
static double best_area_near(const px_matrix *points, const bool *start)
{
    const size_t count = CHAIN_LENGTH;
    double best = 0;
    for (unsigned subset = 1U << (CHAIN_LENGTH - 1) | 1; subset < 1U << CHAIN_LENGTH; subset += 2) {
        bool chosen[MOST], is_near = true;
        size_t match = 0;
        for (size_t i = 0; i < count; i++) {
            chosen[i] = subset >> i & 1;
            if (!chosen[i])
                continue;
            while (match < count && !start[match])
                match++;
            is_near &= match < count && px_max(i, match) - px_min(i, match) <= PX_CHAIN_PLAY;
            match++;
        }
        best = is_near && match == count ? fmax(best, area_of(points, chosen)) : best;
    }
    return best;
}

START_TEST(two_criteria_get_the_best_choice_near_the_greedy_one)
{
    px_random random = {10};
    size_t improved = 0;
    for (size_t round = 0; round < 20; round++) {
        PX_AUTO(px_matrix) drawn = make_front(&random, CHAIN_LENGTH, 2, false), scores = {0},
                           points = {0};
        uint32_t order[CHAIN_LENGTH];
        memcpy(order, all_rows(), sizeof order);
        MUST(px_sort_rows(&drawn, 0, 1, order, CHAIN_LENGTH, &failure));
        MUST(px_matrix_gather(&scores, &drawn, order, CHAIN_LENGTH, &failure));
        MUST(px_scale_scores(&scores, all_rows(), CHAIN_LENGTH, &points, &failure));
        ck_assert_uint_eq(points.rows, CHAIN_LENGTH);
        bool greedy[MOST], kept[MOST];
        memset(greedy, true, sizeof greedy);
        for (size_t wanted = CHAIN_LENGTH - 1; wanted >= 2; wanted--) {
            greedy[least_contributor(&points, greedy)] = false;
            MUST(px_thin(&scores, all_rows(), CHAIN_LENGTH, wanted, kept, &failure));
            const double area = area_of(&points, kept);
            EXPECT(fabs(area - best_area_near(&points, greedy)) < 1e-13, "round %zu", round);
            improved += area > area_of(&points, greedy);
        }
    }
    ck_assert_uint_gt(improved, 0);
}
END_TEST

/* Cutting a front into cells must cost little of its spread, even if few points stay. */
START_TEST(a_large_front_stays_covered)
{
    enum { CRITERIA = 4, WANTED = 30 };
    px_random random = {11};
    PX_AUTO(px_matrix) scores = make_front(&random, LARGE, CRITERIA, false), points = {0};
    MUST(px_scale_scores(&scores, all_rows(), LARGE, &points, &failure));
    static bool kept[LARGE];
    MUST(px_thin(&scores, all_rows(), LARGE, WANTED, kept, &failure));
    size_t count = 0;
    for (size_t i = 0; i < LARGE; i++) {
        double least_lag = INFINITY;
        for (size_t other = 0; other < LARGE; other++) {
            double lag = kept[other] ? 0 : INFINITY;
            for (size_t j = 0; j < CRITERIA && kept[other]; j++)
                lag = fmax(lag, px_row(&points, other)[j] - px_row(&points, i)[j]);
            least_lag = lag < least_lag ? lag : least_lag;
        }
        EXPECT(least_lag < 0.25, "point %zu is %g ahead of all that stay", i, least_lag);
        count += kept[i];
    }
    ck_assert_uint_eq(count, WANTED);
}
END_TEST

START_TEST(thinning_drops_repeats_first)
{
    const size_t criteria = (size_t)_i;
    px_random random = {8};
    PX_AUTO(px_matrix) scores = make_front(&random, MOST, criteria, true);
    bool is_first[MOST], kept[MOST];
    size_t distinct = 0;
    for (size_t i = 0; i < MOST; i++) {
        is_first[i] = true;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_first[i] &= !px_same_values(px_row(&scores, i), px_row(&scores, earlier), criteria);
        distinct += is_first[i];
    }
    ck_assert_uint_lt(distinct, MOST);
    MUST(px_thin(&scores, all_rows(), MOST, distinct, kept, &failure));
    ck_assert_mem_eq(kept, is_first, sizeof kept);
}
END_TEST

TESTS
{
    tcase_add_test(plain, exclusive_volumes_equal_a_count_of_cells);
    tcase_add_loop_test(plain, thinning_removes_the_least_contributor_each_time, 3, 6);
    tcase_add_loop_test(plain, boxes_equal_a_comparison_of_all_pairs, 4, MOST_CRITERIA + 1);
    tcase_add_test(plain, two_criteria_get_the_best_choice_near_the_greedy_one);
    tcase_add_test(plain, a_large_front_stays_covered);
    tcase_add_loop_test(plain, thinning_drops_repeats_first, 2, 5);
}
