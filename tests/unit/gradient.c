/* Projected gradient descent ends where the conditions of optimality hold. */
#include "learn/svm/gradient.h"
#include "unit.h"

enum { SIZE = 4 * PX_PANEL };

typedef struct {
    px_engine engine;
    px_dual dual;
    _Alignas(64) double lower[SIZE], upper[SIZE], linear[SIZE], beta[SIZE], gradient[SIZE];
    double kernel[SIZE][SIZE];
} problem;

static bool multiply(px_engine *engine, size_t worker, const px_dual *dual, px_combination vector,
                     double *sum, px_error *error)
{
    (void)worker, (void)dual, (void)error;
    const problem *p = (const problem *)engine;
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++)
            sum[i] += p->kernel[i][j] * vector.factors[j];
    return true;
}

/* The points lie on a coarse grid, so many repeat; the start is within the bounds. */
static void pose(problem *p, uint64_t seed)
{
    px_random random = px_random_stream(1, seed);
    const double cost = pow(10, (double)px_random_below(&random, 5) - 2);
    double x[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        const double bound = cost * (double)px_random_below(&random, 4);
        x[i] = (double)px_random_below(&random, 40) / 8;
        p->lower[i] = i < SIZE / 2 ? 0 : -bound;
        p->upper[i] = i < SIZE / 2 ? bound : 0;
        p->beta[i] = (p->lower[i] + p->upper[i]) * (double)px_random_below(&random, 3) / 2;
        p->gradient[i] = p->linear[i] = i < SIZE / 2 ? -1 : 1;
    }
    for (size_t i = 0; i < SIZE; i++)
        for (size_t j = 0; j < SIZE; j++)
            p->kernel[i][j] = seed % 3 == 0   ? exp(-(x[i] - x[j]) * (x[i] - x[j]))
                              : seed % 3 == 1 ? x[i] * x[j]
                                              : tanh(x[i] * x[j] - 3);
    p->engine = (px_engine){.workers = 1, .multiply = multiply};
    p->dual = (px_dual){.sides = {{0, SIZE / 2}, {SIZE / 2, SIZE / 2}},
                        .separate = seed % 2,
                        .lower = p->lower,
                        .upper = p->upper,
                        .linear = p->linear,
                        .beta = p->beta,
                        .gradient = p->gradient};
    multiply(&p->engine, 0, &p->dual, px_dual_vector(&p->dual, p->beta), p->gradient, NULL);
}

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

START_TEST(no_pair_of_variables_can_gain)
{
    static problem p;
    for (uint64_t seed = 0; seed < full_or_quick(60, 12); seed++) {
        pose(&p, seed);
        const size_t group = p.dual.separate ? SIZE / 2 : SIZE;
        const double total = sum_of(p.beta, SIZE), first = sum_of(p.beta, group);
        MUST(px_descend_by_gradient(&p.engine, 0, &p.dual, 1e-5, 1000000, &failure));
        ck_assert_double_eq_tol(sum_of(p.beta, SIZE), total, 1e-8);
        ck_assert_double_eq_tol(sum_of(p.beta, group), first, 1e-8);

        double *gradient = p.linear;
        multiply(&p.engine, 0, &p.dual, px_dual_vector(&p.dual, p.beta), gradient, NULL);
        for (size_t i = 0; i < SIZE; i++) {
            EXPECT(p.lower[i] <= p.beta[i] && p.beta[i] <= p.upper[i], "%zu is out of bounds", i);
            EXPECT(fabs(p.gradient[i] - gradient[i]) < 1e-7, "gradient %zu has drifted", i);
            for (size_t j = i / group * group; j < (i / group + 1) * group; j++)
                EXPECT(p.beta[i] == p.lower[i] || p.beta[j] == p.upper[j] ||
                           gradient[i] - gradient[j] < 1.1e-5,
                       "seed %d: %zu could give to %zu", (int)seed, i, j);
        }
    }
}
END_TEST

START_TEST(it_stops_at_the_limit)
{
    static problem p;
    pose(&p, 0);
    MUST(px_descend_by_gradient(&p.engine, 0, &p.dual, 1e-12, 2, &failure));
    ck_assert_uint_eq(p.dual.steps, 2);
}
END_TEST

TESTS
{
    tcase_add_test(plain, no_pair_of_variables_can_gain);
    tcase_add_test(plain, it_stops_at_the_limit);
}
