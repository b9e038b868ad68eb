#include "base/memory.h"
#include "base/sort.h"
#include "mcou/quality/carve.h"
#include "mcou/quality/crew.h"
#include "mcou/quality/distance.h"
#include "mcou/quality/hypervolume.h"
#include "unit.h"

#include <omp.h>

/* On a CLIFF the last two criteria trade off alone, so a sweep's staircase keeps every point. */
typedef enum { UNIFORM, TIED, SPHERE, SIMPLEX, CLIFF, SHAPES } shape;

enum { MOST_CRITERIA = 12 };

static void make_point(px_random *random, double *point, size_t criteria, shape kind)
{
    double sum = 0, squares = 0;
    for (size_t j = 0; j < criteria; j++) {
        point[j] = kind == TIED ? (double)px_random_below(random, 9) / 8 : px_random_unit(random);
        sum += point[j];
        squares += point[j] * point[j];
    }
    for (size_t j = 0; j < criteria; j++)
        point[j] /= kind == SPHERE ? sqrt(squares) : kind == SIMPLEX ? sum : 1;
    if (kind == CLIFF && criteria > 1)
        point[criteria - 1] = 1 - point[criteria - 2];
}

static px_matrix make_points(px_random *random, size_t count, size_t criteria, shape kind)
{
    px_matrix points = {0};
    MUST(px_matrix_resize(&points, count, criteria, &failure));
    for (size_t i = 0; i < count; i++)
        make_point(random, px_row(&points, i), criteria, kind);
    return points;
}

/* Some points are beyond it, and tied ones also on it. */
static const double reference[MOST_CRITERIA] = {1.25, 0.875, 1, 2, 1.5, 1, 3, 1.125, 1, 2, 1, 1.5};

static double volume_of(const px_matrix *points)
{
    PX_AUTO(px_matrix) scores = {0};
    PX_AUTO(px_front) front = {0};
    MUST(px_matrix_resize(&scores, points->rows, points->columns + 1, &failure));
    for (size_t i = 0; i < points->rows; i++) {
        memcpy(px_row(&scores, i), px_row(points, i), points->columns * sizeof(double));
        px_row(&scores, i)[points->columns] = 0;
    }
    double volume;
    MUST(px_front_make(&front, &scores, &failure));
    MUST(px_hypervolume(&front, reference, NULL, &volume, &failure));
    return volume;
}

static double include_and_exclude(const px_matrix *points)
{
    long double total = 0;
    for (uint32_t subset = 1; subset < 1U << points->rows; subset++) {
        long double common = __builtin_parity(subset) ? 1 : -1;
        for (size_t j = 0; j < points->columns; j++) {
            double worst = -INFINITY;
            for (uint32_t rest = subset; rest != 0; rest &= rest - 1)
                worst = fmax(worst, px_row(points, (size_t)__builtin_ctz(rest))[j]);
            common = common == 0 || worst >= reference[j] ? 0 : common * (reference[j] - worst);
        }
        total += common;
    }
    return (double)total;
}

/* Of the listed points in their first criteria: slices across the last, one by one. */
static double slice(const px_matrix *points, const uint32_t *rows, size_t count, size_t criteria)
{
    if (criteria == 0)
        return 1;
    PX_AUTO(px_arena) arena = {0};
    uint32_t *order = memcpy(PX_NEW(&arena, uint32_t, count), rows, count * sizeof *rows);
    const size_t last = criteria - 1;
    MUST(px_sort_rows(points, last, 1, order, count, &failure));
    double volume = 0, top = reference[last];
    for (size_t below = count; below > 0; below--) {
        const double bottom = px_row(points, order[below - 1])[last];
        if (bottom < top) {
            volume += (top - bottom) * slice(points, order, below, last);
            top = bottom;
        }
    }
    return volume;
}

static void expect_close(double found, double expected, size_t round)
{
    EXPECT(found == expected || fabs(found - expected) <= 1e-12 * fabs(expected),
           "round %zu: %.17g, not %.17g", round, found, expected);
}

START_TEST(hypervolume_equals_inclusion_and_exclusion)
{
    px_random random = {(uint64_t)_i};
    for (size_t round = 0; round < SHAPES * 14; round++) {
        PX_AUTO(px_matrix) points = make_points(&random, round / SHAPES, _i, round % SHAPES);
        expect_close(volume_of(&points), include_and_exclude(&points), round);
        for (size_t i = 0; i < points.rows && _i > 1; i += 4) {
            px_row(&points, i)[(i + round) % _i] = INFINITY;
            px_row(&points, i)[(i + round + 1) % _i] = i % 8 ? -1e300 : -INFINITY;
        }
        expect_close(volume_of(&points), include_and_exclude(&points), round);
    }
}
END_TEST

START_TEST(hypervolume_equals_slicing)
{
    static const size_t sizes[] = {[2] = 1000, 300, 70, 35, 22};
    const size_t count = full_or_quick(sizes[_i], sizes[_i] / 2);
    PX_AUTO(px_arena) arena = {0};
    uint32_t *all = PX_NEW(&arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        all[i] = i;
    px_random random = {(uint64_t)_i};
    for (shape kind = 0; kind < SHAPES; kind++) {
        PX_AUTO(px_matrix) points = make_points(&random, count, _i, kind);
        expect_close(volume_of(&points), slice(&points, all, points.rows, points.columns), kind);
    }
}
END_TEST

/* The two share no code. Now and then a point buries whole flights of the staircase. */
START_TEST(sweeping_equals_carving)
{
    px_random random = {21};
    PX_AUTO(px_matrix) points = make_points(&random, 20000, 3, _i);
    for (size_t i = 0; i < points.rows; i += 200)
        px_row(&points, i)[1] -= px_row(&points, i)[0] * px_random_unit(&random) / 20;
    const double swept = volume_of(&points);
    for (size_t i = 0; i < points.rows * 3; i++)
        points.values[i] = fmax(reference[i % 3] - points.values[i], 0);
    double carved;
    MUST(px_carve_volume(&points, NULL, &carved, &failure));
    expect_close(swept, carved, 0);
}
END_TEST

/* Sides of 1 change no volume, but with many axes more boxes count as few. */
START_TEST(more_axes_of_length_one_change_nothing)
{
    const size_t axes = (size_t[]){13, 30, 49}[_i];
    px_random random = {24};
    for (size_t count = 8; count <= 26; count += 3) {
        PX_AUTO(px_matrix) boxes = make_points(&random, count, 7, SPHERE), padded = {0};
        MUST(px_matrix_resize(&padded, count, axes, &failure));
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < axes; j++)
                px_row(&padded, i)[axes - 1 - j] = j < boxes.columns ? px_row(&boxes, i)[j] : 1;
        double expected, found;
        MUST(px_carve_volume(&boxes, NULL, &expected, &failure));
        MUST(px_carve_volume(&padded, NULL, &found, &failure));
        expect_close(found, expected, count);
    }
}
END_TEST

START_TEST(the_crew_equals_one_carver_on_any_threads)
{
    px_random random = {22};
    PX_AUTO(px_matrix) boxes = make_points(&random, 1000, 8, SPHERE);
    PX_AUTO(px_carver) alone = {.axes = boxes.columns};
    px_carver_load(&alone, &boxes);
    px_carver_work(&alone, INFINITY);
    double on_one, on_three;
    omp_set_num_threads(1);
    MUST(px_carve_volume(&boxes, NULL, &on_one, &failure));
    omp_set_num_threads(3);
    MUST(px_carve_volume(&boxes, NULL, &on_three, &failure));
    ck_assert(on_one == on_three);
    expect_close(on_one, px_sum_total(alone.volume), 0);
}
END_TEST

START_TEST(forecasts_average_to_the_work)
{
    enum { FORECASTS = 1000 };
    px_random random = {23};
    PX_AUTO(px_matrix) boxes = make_points(&random, 300, 7, SPHERE);
    PX_AUTO(px_carver) carver = {.axes = boxes.columns}, scout = {.axes = boxes.columns};
    px_carver_load(&carver, &boxes);
    double expected = carver.steps;
    for (size_t i = 0; i < FORECASTS; i++)
        expected += px_carver_forecast(&carver, &scout, &random) / FORECASTS;
    px_carver_work(&carver, INFINITY);
    ck_assert_double_eq_tol(expected / carver.steps, 1, 0.2);
}
END_TEST

/* The definitions, word for word. */
static px_shortfall compare_all_pairs(const px_matrix *points, const px_matrix *truth)
{
    px_shortfall all = {0, -INFINITY};
    for (size_t t = 0; t < truth->rows; t++) {
        double nearest = INFINITY, least_shift = INFINITY;
        for (size_t i = 0; i < points->rows; i++) {
            double squares = 0, shift = -INFINITY;
            for (size_t j = 0; j < points->columns; j++) {
                const double gap = px_row(points, i)[j] - px_row(truth, t)[j];
                squares += gap > 0 ? gap * gap : 0;
                shift = fmax(shift, gap);
            }
            nearest = fmin(nearest, sqrt(squares));
            least_shift = fmin(least_shift, shift);
        }
        all.igd_plus += nearest / (double)truth->rows;
        all.epsilon = fmax(all.epsilon, least_shift);
    }
    return all;
}

START_TEST(distances_equal_all_pairs)
{
    static const size_t sizes[] = {0, 1, 16, 17, 33, 66, 700};
    px_random random = {(uint64_t)_i};
    omp_set_num_threads(2);
    for (size_t round = 0; round < SHAPES * PX_LENGTH(sizes); round++) {
        PX_AUTO(px_matrix) points = make_points(&random, sizes[round / SHAPES], _i, round % SHAPES);
        PX_AUTO(px_matrix) truth = make_points(&random, round % 8 ? 50 : 1100, _i, round % SHAPES);
        for (size_t i = 5; i < points.rows && round % 2; i += 9)
            px_row(&points, i)[i % points.columns] = i == 14 ? -INFINITY : INFINITY;
        px_shortfall found;
        MUST(px_measure_shortfall(&points, &truth, &found, &failure));
        const px_shortfall expected = compare_all_pairs(&points, &truth);
        expect_close(found.igd_plus, expected.igd_plus, round);
        EXPECT(found.epsilon == expected.epsilon, "round %zu", round);
    }
}
END_TEST

START_TEST(distances_survive_extreme_units)
{
    const double unit = (double[]){1e-200, 1e200}[_i];
    const px_matrix point = {(double[]){3 * unit, 4 * unit, -unit}, .rows = 1, .columns = 3};
    const px_matrix origin = {(double[3]){0}, .rows = 1, .columns = 3};
    px_shortfall found;
    MUST(px_measure_shortfall(&point, &origin, &found, &failure));
    expect_close(found.igd_plus, 5 * unit, 0);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, hypervolume_equals_inclusion_and_exclusion, 1, MOST_CRITERIA + 1);
    tcase_add_loop_test(plain, hypervolume_equals_slicing, 2, 7);
    tcase_add_loop_test(plain, sweeping_equals_carving, 0, SHAPES);
    tcase_add_loop_test(plain, more_axes_of_length_one_change_nothing, 0, 3);
    tcase_add_test(plain, the_crew_equals_one_carver_on_any_threads);
    tcase_add_test(plain, forecasts_average_to_the_work);
    tcase_add_loop_test(plain, distances_equal_all_pairs, 1, 7);
    tcase_add_loop_test(plain, distances_survive_extreme_units, 0, 2);
}
