#include "formula/evaluator.h"
#include "formula/proof/derivative.h"
#include "unit.h"

#include <float.h>

enum { ROUNDS = 12000, POINTS = 12 };

static double draw_number(px_random *random)
{
    static const double awkward[] = {0,      1,       2,       3,        0.5,         M_PI,
                                     M_PI_2, 1.4616,  171.7,   710,      1e17,        1e200,
                                     1e-200, DBL_MAX, DBL_MIN, INFINITY, DBL_TRUE_MIN};
    const double sign = px_random_below(random, 2) ? 1 : -1, unit = px_random_unit(random);
    switch (px_random_below(random, 6)) {
    case 0:
    case 1: return sign * awkward[px_random_below(random, PX_LENGTH(awkward))];
    case 2: return sign * exp2(2100 * unit - 1075);
    case 3: return sign * unit;
    default: return sign * 8 * unit;
    }
}

static px_interval draw_interval(px_random *random)
{
    const double first = draw_number(random);
    double second = draw_number(random);
    const size_t kind = px_random_below(random, 6);
    if (kind == 0)
        second = first;
    if (kind == 1)
        second = nextafter(first, second);
    if (kind == 2 && isfinite(second))
        second = first + second * exp2(-30 * px_random_unit(random));
    return px_hull(px_point(first), px_point(second));
}

/* As in an interval, -0 is below +0. */
static bool is_at_most(long double a, long double b)
{
    return a < b || (a == b && (signbit(a) || !signbit(b)));
}

static bool holds(px_interval a, long double value)
{
    return is_at_most(a.low, value) && is_at_most(value, a.high);
}

static double draw_member(px_random *random, px_range range)
{
    const px_interval a = range.values;
    const double unit = px_random_unit(random), inner = a.low * unit + a.high * (1 - unit);
    const double choices[] = {a.low, a.high, inner, inner, round(inner), draw_number(random)};
    const double choice = choices[px_random_below(random, PX_LENGTH(choices))];
    if (range.may_be_nan && px_random_below(random, 3) == 0)
        return NAN;
    return holds(a, choice) ? choice : a.low;
}

static double computed(px_operation operation, const double *x)
{
    return operation == PX_SQUARE ? x[0] * x[0] : px_apply(operation, x[0], x[1], x[2]);
}

/* Where long double has more digits, this shows an end that was rounded inwards. */
static long double precise(px_operation operation, const double *x)
{
    static long double (*const unary[PX_SQUARE])(long double) = {
        [PX_SQRT] = sqrtl,    [PX_EXP] = expl,   [PX_LOG] = logl,     [PX_SIN] = sinl,
        [PX_COS] = cosl,      [PX_TANH] = tanhl, [PX_CBRT] = cbrtl,   [PX_EXP2] = exp2l,
        [PX_EXPM1] = expm1l,  [PX_LOG2] = log2l, [PX_LOG10] = log10l, [PX_LOG1P] = log1pl,
        [PX_TAN] = tanl,      [PX_ASIN] = asinl, [PX_ACOS] = acosl,   [PX_ATAN] = atanl,
        [PX_SINH] = sinhl,    [PX_COSH] = coshl, [PX_ASINH] = asinhl, [PX_ACOSH] = acoshl,
        [PX_ATANH] = atanhl,  [PX_ERF] = erfl,   [PX_ERFC] = erfcl,   [PX_TGAMMA] = tgammal,
        [PX_LGAMMA] = lgammal};
    const long double a = x[0], b = x[1];
    switch (operation) {
    case PX_ADD: return a + b;
    case PX_SUBTRACT: return a - b;
    case PX_MULTIPLY: return a * b;
    case PX_SQUARE: return a * a;
    case PX_DIVIDE: return a / b;
    case PX_POW: return powl(a, b);
    case PX_ATAN2: return atan2l(a, b);
    case PX_HYPOT: return hypotl(a, b);
    default: return unary[operation] ? unary[operation](a) : computed(operation, x);
    }
}

static void expect_member(px_operation operation, const px_range *in, const double *x,
                          px_range range, long double value)
{
    EXPECT(isnan(value) ? range.may_be_nan : holds(range.values, value),
           "operation %d of %a in [%a, %a] and %a in [%a, %a] is %La, outside [%a, %a]", operation,
           x[0], in[0].values.low, in[0].values.high, x[1], in[1].values.low, in[1].values.high,
           value, range.values.low, range.values.high);
}

START_TEST(every_range_holds_its_points)
{
    px_random random = {1};
    for (px_operation operation = PX_ADD; operation <= PX_SQUARE; operation++) {
        for (size_t round = 0; round < full_or_quick(ROUNDS, ROUNDS / 8); round++) {
            px_range in[PX_MOST_OPERANDS];
            for (size_t i = 0; i < PX_MOST_OPERANDS; i++)
                in[i] = (px_range){draw_interval(&random), px_random_below(&random, 12) == 0};
            const px_range outward = px_range_apply(operation, in, in + 1, in + 2, PX_OUTWARD);
            const px_range nearest = px_range_apply(operation, in, in + 1, in + 2, PX_NEAREST);
            EXPECT(is_at_most(outward.values.low, outward.values.high),
                   "operation %d gives no interval", operation);
            for (size_t point = 0; point < POINTS; point++) {
                double x[PX_MOST_OPERANDS];
                for (size_t i = 0; i < PX_MOST_OPERANDS; i++)
                    x[i] = draw_member(&random, in[i]);
                expect_member(operation, in, x, nearest, computed(operation, x));
                expect_member(operation, in, x, outward, computed(operation, x));
                expect_member(operation, in, x, outward, precise(operation, x));
            }
        }
    }
}
END_TEST

/* The prover trusts every library to be as good as formula/proof/library.h says. */
START_TEST(a_device_computes_within_the_ranges)
{
    PX_AUTO(px_compute) compute = open_test_device();
    PX_AUTO(px_graph) graph = {0};
    PX_AUTO(px_matrix) points = {0};
    PX_AUTO(px_matrix) results = {0};
    px_random random = {7};
    MUST(px_matrix_resize(&points, ROUNDS, 2, &failure));
    for (size_t i = 0; i < 2 * points.rows; i++)
        points.values[i] = draw_interval(&random).low * (i % 3 ? 1 : -1);

    const px_ref operands[] = {px_graph_input(&graph, PX_VARIABLE, 0),
                               px_graph_input(&graph, PX_VARIABLE, 1), 0};
    px_target targets[PX_OPERATION_COUNT - PX_POW];
    for (size_t k = 0; k < PX_LENGTH(targets); k++)
        targets[k] = (px_target){px_graph_apply(&graph, PX_POW + k, operands), true};
    const px_matrix one_scenario = {.values = (double[]){0}, .rows = 1};
    const px_formula_task task = {.graph = &graph,
                                  .targets = targets,
                                  .target_count = PX_LENGTH(targets),
                                  .variable_count = 2,
                                  .scenarios = &one_scenario,
                                  .reduction = PX_EXTREMES};
    PX_AUTO_POINTER(px_evaluator) evaluator = px_evaluator_new(&task, &compute, &failure);
    MUST(evaluator && px_evaluate(evaluator, &points, &results, &failure));

    for (size_t row = 0; row < points.rows; row++) {
        const double *x = px_row(&points, row);
        const px_range in[] = {{px_point(x[0]), false}, {px_point(x[1]), false}};
        for (size_t k = 0; k < PX_LENGTH(targets); k++)
            expect_member(PX_POW + k, in, x, px_range_apply(PX_POW + k, in, in + 1, in, PX_OUTWARD),
                          px_row(&results, row)[k]);
    }
}
END_TEST

static px_range draw_modest_range(px_random *random)
{
    const double low = round(4096 * (px_random_unit(random) - 0.5)) / 256;
    const double width = px_random_below(random, 5) ? exp2(2 - 12 * px_random_unit(random)) : 0;
    const double shrink = px_random_below(random, 2) ? 1 : 0.125;
    return (px_range){{low * shrink, (low + width) * shrink}, false};
}

static void expect_change(px_operation operation, px_partials partials, const double *x,
                          const double *y)
{
    const px_interval allowed = px_interval_sum(
        px_interval_product(partials.by_a, px_point(y[0] - x[0]), PX_OUTWARD),
        px_interval_product(partials.by_b, px_point(y[1] - x[1]), PX_OUTWARD), PX_OUTWARD);
    const double from = computed(operation, x), change = computed(operation, y) - from;
    const double noise = 1e-13 * (fabs(from) + px_largest_size(allowed) + 1);
    EXPECT(change >= allowed.low - noise && change <= allowed.high + noise,
           "operation %d changes by %g from (%g, %g) to (%g, %g), outside [%g, %g]", operation,
           change, x[0], x[1], y[0], y[1], allowed.low, allowed.high);
}

START_TEST(partials_hold_every_secant)
{
    px_random random = {2};
    for (px_operation operation = PX_ADD; operation <= PX_SQUARE; operation++) {
        if (operation >= PX_IF && operation <= PX_MAX)
            continue;
        size_t smooth = 0;
        for (size_t round = 0; round < ROUNDS; round++) {
            const px_range a = draw_modest_range(&random), b = draw_modest_range(&random);
            const px_range range = px_range_apply(operation, &a, &b, &b, PX_OUTWARD);
            if (range.may_be_nan || !px_is_bounded(range.values))
                continue;
            const px_partials partials =
                px_partials_of(operation, a.values, b.values, range.values);
            if (!px_is_bounded(partials.by_a) || !px_is_bounded(partials.by_b))
                continue;
            const double x[] = {draw_member(&random, a), draw_member(&random, b), 0};
            const double y[] = {draw_member(&random, a), draw_member(&random, b), 0};
            expect_change(operation, partials, x, y);
            smooth++;
        }
        const bool only_jumps = (operation >= PX_LESS && operation <= PX_NOT) ||
                                (operation >= PX_SIGN && operation <= PX_TRUNC);
        EXPECT(only_jumps || smooth > ROUNDS / 10, "operation %d has no derivative", operation);
    }
}
END_TEST

static void expect_ends(px_interval found, double low, double high)
{
    EXPECT(found.low == low && found.high == high, "[%a, %a], not [%a, %a]", found.low, found.high,
           low, high);
}

START_TEST(only_inexact_ends_are_widened)
{
    const px_interval one = px_point(1), a = {-2, 3};
    expect_ends(px_interval_sum(a, one, PX_OUTWARD), -1, 4);
    expect_ends(px_interval_sum(one, px_point(1e-30), PX_OUTWARD), 1, 1 + DBL_EPSILON);
    expect_ends(px_interval_product(a, a, PX_OUTWARD), -6, 9);
    expect_ends(px_interval_square(a, PX_OUTWARD), 0, 9);
    expect_ends(px_interval_square(px_point(1e200), PX_OUTWARD), DBL_MAX, INFINITY);
    expect_ends(px_interval_square(px_point(1e-200), PX_OUTWARD), 0, DBL_TRUE_MIN);
    expect_ends(px_interval_quotient(one, (px_interval){0, 4}, PX_OUTWARD), 0.25, INFINITY);
    expect_ends(px_interval_quotient(one, px_point(3), PX_OUTWARD), 1.0 / 3, nextafter(1.0 / 3, 1));
    expect_ends(px_interval_root((px_interval){0, 9}, PX_OUTWARD), 0, 3);
}
END_TEST

TESTS
{
    tcase_add_test(plain, every_range_holds_its_points);
    tcase_add_test(on_device, a_device_computes_within_the_ranges);
    tcase_add_test(plain, partials_hold_every_secant);
    tcase_add_test(plain, only_inexact_ends_are_widened);
}
