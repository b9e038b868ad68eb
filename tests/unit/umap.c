#include "unit.h"

#include "learn/umap/layout.h"

/* The values are those of umap-learn's find_ab_params(). */
START_TEST(the_curve_is_that_of_umap_learn)
{
    static const double cases[][3] = {{0, 1.93281, 0.79049},
                                      {0.1, 1.57694, 0.89506},
                                      {0.5, 0.58303, 1.33417},
                                      {1, 0.11498, 1.92924}};
    for (size_t i = 0; i < PX_LENGTH(cases); i++) {
        const px_likeness curve = px_fit_likeness(cases[i][0]);
        ck_assert_double_eq_tol(curve.a, cases[i][1], 1e-4);
        ck_assert_double_eq_tol(curve.b, cases[i][2], 1e-4);
    }
}
END_TEST

/* Gaps of 0, 1 and 2 give 1 + q + q^2 = log2(4), so q is the golden section. */
START_TEST(ties_are_the_fuzzy_union_of_both_ways)
{
    enum { POINTS = 5, COUNT = 3 };
    const double q = (sqrt(5) - 1) / 2, by_place[COUNT] = {1, q, q * q};
    uint32_t rows[] = {1, 2, 3, 2, 0, 4, 3, 1, 0, 4, 2, 1, 3, 2, 1};
    double distances[POINTS * COUNT], directed[POINTS][POINTS] = {0}, found[POINTS][POINTS] = {0};
    for (size_t i = 0; i < POINTS; i++) {
        for (size_t j = 0; j < COUNT; j++) {
            distances[i * COUNT + j] = pow(1e50, (double)i - 2) * (double)(7 + j);
            directed[i][rows[i * COUNT + j]] = by_place[j];
        }
    }
    PX_AUTO(px_fuzzy_graph) graph = {0};
    MUST(px_fuzzy_graph_build(&graph, &(px_neighbors){COUNT, rows, distances}, POINTS, &failure));
    for (size_t i = 0; i < POINTS; i++) {
        for (size_t tie = graph.starts[i]; tie < graph.starts[i + 1]; tie++)
            found[i][graph.partners[tie]] += graph.strengths[tie];
        for (size_t j = 0; j < POINTS; j++)
            ck_assert_double_eq_tol(found[i][j], 1 - (1 - directed[i][j]) * (1 - directed[j][i]),
                                    1e-5);
    }
}
END_TEST

START_TEST(partners_get_turns_by_their_strength)
{
    static px_flock flock;
    size_t turns[4] = {0};
    px_flock_deal(&flock, 5, (const uint32_t[]){3, 0, 2, 1}, (const double[]){1, 0, 0.75, 0.25}, 4,
                  0.5);
    for (size_t turn = 0; turn < PX_PARTNER_TURNS; turn++)
        turns[flock.partners[turn][5]]++;
    ck_assert(turns[3] == 64 && turns[0] == 0 && turns[2] == 48 && turns[1] == 16);
}
END_TEST

/* With a map of one point at 0, a move is two pulls towards it and five pushes away. */
START_TEST(a_move_follows_the_gradient_of_the_paper)
{
    static _Alignas(64) px_flock flock;
    _Alignas(64) float places[PX_FLOCK];
    float origin[1 + PX_FLOCK] = {0};
    const double a = 1.5, b = 0.9, stride = 0.01;
    for (size_t lane = 0; lane < PX_FLOCK; lane++) {
        places[lane] = 0.25F * (float)(lane + 1);
        flock.strides[lane] = (float)stride;
    }
    const px_map map = {1, 1, origin};
    px_flier_for(px_best_simd())(&flock, (px_flight){&map, {a, b}, 0, 1, 1, PX_NONE, {0}}, places);
    for (size_t lane = 0; lane < PX_FLOCK; lane++) {
        double d = 0.25 * (double)(lane + 1);
        for (size_t i = 0; i < 2; i++)
            d -= stride * 2 * a * b * pow(d, 2 * b - 1) / (1 + a * pow(d, 2 * b));
        for (size_t i = 0; i < 5; i++)
            d += stride * fmin(4, 2 * b * d / ((0.001 + d * d) * (1 + a * pow(d, 2 * b))));
        ck_assert_double_eq_tol(places[lane], d, 1e-4);
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, the_curve_is_that_of_umap_learn);
    tcase_add_test(plain, ties_are_the_fuzzy_union_of_both_ways);
    tcase_add_test(plain, partners_get_turns_by_their_strength);
    tcase_add_test(plain, a_move_follows_the_gradient_of_the_paper);
}
