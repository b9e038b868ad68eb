/* Platt's fit and pairwise coupling, where mathematics gives the answer. */
#include "learn/svm/apply/probability.h"
#include "unit.h"

static double chance_at(const px_machine *machine, double decision)
{
    return 1 / (1 + exp(machine->slope * decision + machine->intercept));
}

/* With two distinct decisions, the sigmoid meets the weighted mean of the targets at each. */
START_TEST(the_sigmoid_meets_two_points)
{
    const double unit = pow(1e4, _i - 1);
    const double decisions[] = {2, 2, 2, -1, -1, NAN};
    const double weights[] = {3 * unit, unit, -unit, unit, -5 * unit, 0};
    const double first = (3 + 1.0) / (3 + 2), second = 1.0 / (2 + 2);
    px_machine machine;
    px_fit_sigmoid(&machine, decisions, weights, PX_LENGTH(weights));
    ck_assert_double_eq_tol(chance_at(&machine, 2), (4 * first + second) / 5, 1e-5);
    ck_assert_double_eq_tol(chance_at(&machine, -1), (first + 5 * second) / 6, 1e-5);
}
END_TEST

START_TEST(the_sigmoid_of_useless_decisions_is_the_prior)
{
    px_machine machine;
    px_fit_sigmoid(&machine, (double[]){0, 0, 0, 0}, (double[]){1, 1, 1, -1}, 4);
    ck_assert_double_eq_tol(chance_at(&machine, 0), (3 * 0.8 + 1.0 / 3) / 4, 1e-5);
    px_fit_sigmoid(&machine, NULL, NULL, 0);
    ck_assert_double_eq(chance_at(&machine, 1), 0.5);
}
END_TEST

START_TEST(coupling_recovers_consistent_odds)
{
    enum { MOST = 12, PAIRS = MOST * (MOST - 1) / 2 };
    px_random random = px_random_stream(1, (uint64_t)_i);
    px_machine machines[PAIRS];
    px_svm svm = {.class_count = (size_t)_i, .machines = machines};
    double sizes[MOST], decisions[PAIRS], scratch[MOST * (MOST + 1)], found[MOST];
    double total = 0, sum = 0;
    for (size_t c = 0; c < svm.class_count; c++)
        total += sizes[c] = exp(4 * px_random_unit(&random));
    for (size_t a = 0; a < svm.class_count; a++)
        for (size_t b = a + 1; b < svm.class_count; b++) {
            machines[svm.machine_count] = (px_machine){.slope = -2, .intercept = 1};
            decisions[svm.machine_count++] = (log(sizes[a] / sizes[b]) + 1) / 2;
        }
    px_couple(&svm, decisions, scratch, found);
    for (size_t c = 0; c < svm.class_count; c++) {
        ck_assert_double_eq_tol(found[c], sizes[c] / total, 0.005);
        sum += found[c];
    }
    ck_assert_double_eq_tol(sum, 1, 1e-14);
}
END_TEST

TESTS
{
    tcase_add_loop_test(plain, the_sigmoid_meets_two_points, 0, 3);
    tcase_add_test(plain, the_sigmoid_of_useless_decisions_is_the_prior);
    tcase_add_loop_test(plain, coupling_recovers_consistent_odds, 1, 13);
}
