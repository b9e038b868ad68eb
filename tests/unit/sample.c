#include "mcou/sample.h"
#include "unit.h"

enum { BITS = 10, POINTS = 1 << BITS };

/* Whether each of the 2^BITS boxes of this shape holds exactly one point. */
static bool fills_boxes(const px_matrix *points, size_t first, size_t second, int first_bits)
{
    bool taken[POINTS] = {false};
    for (size_t row = 0; row < POINTS; row++) {
        const size_t across = (size_t)ldexp(px_row(points, row)[first], first_bits);
        const size_t down = (size_t)ldexp(px_row(points, row)[second], BITS - first_bits);
        if (taken[across << (BITS - first_bits) | down])
            return false;
        taken[across << (BITS - first_bits) | down] = true;
    }
    return true;
}

static px_matrix draw(px_sampling method, size_t dimensions)
{
    PX_AUTO(px_factors) factors = {0};
    PX_AUTO(px_sampler) sampler = {0};
    px_matrix points = {0};
    px_factor unit = {.name = "x"};
    MUST(px_factor_set_range(&unit, 0, 1, false, &failure));
    for (size_t j = 0; j < dimensions; j++)
        MUST(px_factors_add(&factors, &unit, &failure));
    MUST(px_sampler_start(&sampler, &factors, method, POINTS, 7, &failure));
    MUST(px_sampler_draw(&sampler, 0, POINTS, &points, &failure));
    return points;
}

START_TEST(the_first_two_sobol_coordinates_are_a_net)
{
    PX_AUTO(px_matrix) points = draw(PX_SOBOL, 2);
    for (int bits = 0; bits <= BITS; bits++)
        ck_assert(fills_boxes(&points, 0, 1, bits));
}
END_TEST

/* The values are SciPy's, from its unscrambled sequence. */
START_TEST(sobol_directions_are_joe_and_kuos)
{
    static const struct {
        size_t dimension, bit;
        uint32_t direction;
    } known[] = {{0, 5, 0x04000000},  {1, 31, 0xffffffff},  {2, 9, 0x9cc00000},
                 {7, 20, 0xf6800800}, {40, 31, 0x3fecfc45}, {127, 31, 0xa0e541bf}};
    for (size_t i = 0; i < PX_LENGTH(known); i++) {
        px_sobol sobol;
        px_sobol_init(&sobol, known[i].dimension, 1);
        for (int bit = 0; bit < PX_SOBOL_BITS; bit++)
            ck_assert_uint_eq(sobol.directions[known[i].bit] >> bit & 1,
                              known[i].direction >> (31 - bit) & 1);
    }
}
END_TEST

START_TEST(every_coordinate_is_stratified_and_unlike_the_others)
{
    enum { DIMENSIONS = 2 * PX_SOBOL_DIMENSIONS + 5 };
    PX_AUTO(px_matrix) points = draw(_i == 0 ? PX_SOBOL : PX_LATIN, DIMENSIONS);
    for (size_t j = 0; j < DIMENSIONS; j++) {
        ck_assert_msg(fills_boxes(&points, j, j, BITS), "coordinate %zu", j);
        double correlation = 0;
        for (size_t row = 0; row < POINTS; row++)
            correlation += (px_row(&points, row)[j] - 0.5) *
                           (px_row(&points, row)[(j + PX_SOBOL_DIMENSIONS) % DIMENSIONS] - 0.5) *
                           12 / POINTS;
        ck_assert_msg(j + PX_SOBOL_DIMENSIONS >= DIMENSIONS || fabs(correlation) < 0.25,
                      "coordinate %zu: %g", j, correlation);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, the_first_two_sobol_coordinates_are_a_net);
    tcase_add_test(plain, sobol_directions_are_joe_and_kuos);
    tcase_add_loop_test(plain, every_coordinate_is_stratified_and_unlike_the_others, 0, 2);
}
