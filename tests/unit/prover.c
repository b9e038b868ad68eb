#include "formula/proof/prover.h"
#include "formula/problem.h"
#include "formula/proof/queue.h"
#include "unit.h"
#include "walk.h"

#include <omp.h>
#include <stdio.h>

enum { MOST_TARGETS = 16, FACTORS = 3 };
static const double TOLERANCE = 1e-6;

typedef struct {
    px_problem problem;
    px_target targets[MOST_TARGETS];
    size_t target_count;
    px_matrix candidates, values, places, bounds;
} trial;

static void trial_free(trial *t)
{
    px_problem_free(&t->problem);
    px_matrix_free(&t->candidates);
    px_matrix_free(&t->values);
    px_matrix_free(&t->places);
    px_matrix_free(&t->bounds);
}

static void aim_at(trial *t, px_ref node, bool greatest)
{
    t->targets[t->target_count++] = (px_target){node, greatest};
}

/* The targets are the criteria, and then each constraint's slack and violation. */
static void load(trial *t, const char *text)
{
    px_problem *p = &t->problem;
    MUST(px_problem_load(p, &(px_problem_source){.statements = {&text, 1, 1}}, &failure));
    for (size_t i = 0; i < p->criteria.count; i++)
        aim_at(t, p->criteria.items[i].node, p->criteria.items[i].direction == PX_MINIMIZE);
    for (size_t i = 0; i < p->constraints.count; i++) {
        const px_margin margin = p->constraints.items[i].margin;
        const px_ref zero = px_graph_constant(&p->graph, 0);
        aim_at(t, margin.slack, false);
        aim_at(t, px_graph_binary(&p->graph, PX_MAX, margin.excess, zero), true);
    }
}

/* The slow twin: the value at one point. */
static double outcome(const px_graph *graph, px_ref target, const double *x, const double *z)
{
    static double values[1024];
    EXPECT(target < PX_LENGTH(values), "the formula is too long");
    walk(graph, target + 1, x, z, values);
    return values[target];
}

static double outcome_in(const trial *t, size_t row, size_t target, const double *z)
{
    return outcome(&t->problem.graph, t->targets[target].node, px_row(&t->candidates, row), z);
}

static double *place_of(const trial *t, size_t row, size_t target)
{
    return px_row(&t->places, row) + target * t->problem.uncertain.count;
}

static void draw(const px_factors *factors, px_random *random, double *point)
{
    for (size_t i = 0; i < factors->count; i++)
        point[i] = px_factor_value(&factors->items[i], px_random_unit(random));
}

static void draw_candidates(trial *t, size_t rows, px_random *random)
{
    MUST(px_matrix_resize(&t->candidates, rows, t->problem.variables.count, &failure));
    for (size_t row = 0; row < rows; row++)
        draw(&t->problem.variables, random, px_row(&t->candidates, row));
}

/* All that the prover is told is the outcome at one random point. */
static void start_anywhere(trial *t, px_random *random)
{
    const size_t rows = t->candidates.rows;
    MUST(px_matrix_resize(&t->values, rows, t->target_count, &failure));
    MUST(
        px_matrix_resize(&t->places, rows, t->target_count * t->problem.uncertain.count, &failure));
    for (size_t row = 0; row < rows; row++) {
        for (size_t k = 0; k < t->target_count; k++) {
            draw(&t->problem.uncertain, random, place_of(t, row, k));
            px_row(&t->values, row)[k] = outcome_in(t, row, k, place_of(t, row, k));
        }
    }
}

static void expect_witness(const trial *t, size_t row, size_t k)
{
    const double *place = place_of(t, row, k), value = px_row(&t->values, row)[k];
    for (size_t i = 0; i < t->problem.uncertain.count; i++)
        EXPECT(px_factor_check(&t->problem.uncertain.items[i], place[i], &failure), "%s",
               failure.message);
    EXPECT(same_number(value, outcome_in(t, row, k, place)), "%g is not at its place", value);
    EXPECT(!isnan(value) == !isnan(px_row(&t->bounds, row)[k]), "only one of the two is NaN");
}

static void prove(trial *t, double tolerance, uint64_t budget)
{
    const px_claim claim = {&t->problem.graph,     t->targets, t->target_count,
                            &t->problem.uncertain, tolerance,  budget};
    EXPECT(px_prove(&claim, &t->candidates, &t->values, &t->places, &t->bounds, &failure), "%s",
           failure.message);
    for (size_t row = 0; row < t->candidates.rows; row++)
        for (size_t k = 0; k < t->target_count; k++)
            expect_witness(t, row, k);
}

static void solve(trial *t, const char *text, size_t rows, uint64_t budget)
{
    px_random random = {3};
    load(t, text);
    draw_candidates(t, rows, &random);
    start_anywhere(t, &random);
    prove(t, TOLERANCE, budget);
}

/* The truth, which has its own rounding, lies between the value and the bound, which are close. */
static void expect_worst(const trial *t, size_t row, size_t k, double truth, const char *what)
{
    const double sign = t->targets[k].greatest ? 1 : -1, noise = 1e-13 * fmax(1, fabs(truth));
    const double value = px_row(&t->values, row)[k], bound = px_row(&t->bounds, row)[k];
    if (same_number(value, truth) && same_number(bound, truth))
        return;
    EXPECT(sign * (truth - value) >= -noise && sign * (bound - truth) >= -noise &&
               fabs(bound - value) <= TOLERANCE * fmax(1, fabs(value)),
           "%s, target %zu: value %.17g and bound %.17g for %.17g", what, k, value, bound, truth);
}

START_TEST(a_narrow_spike_is_found)
{
    static const char *const backgrounds[] = {"z1 + 0.3*z2", "sin(9*z1) * cos(7*z2)"};
    static const char *const spikes[] = {"exp(-(a^2 + b^2))", "max(0, 1 - abs(a) - abs(b))",
                                         "if(a^2 + b^2 < 1, 1, 0)"};
    px_random random = {4};
    for (size_t round = 0; round < 60; round++) {
        const double at[] = {px_random_unit(&random), px_random_unit(&random)};
        char text[512];
        snprintf(text, sizeof text,
                 "uncertain z[1..2] in [0, 1]; let a = (z1 - %.17g) / 5e-6;"
                 "let b = (z2 - %.17g) / 5e-6; minimize f = %s + 3 * %s",
                 at[0], at[1], backgrounds[round % 2], spikes[round % 3]);
        PX_AUTO(trial) t = {0};
        solve(&t, text, 1, 5000);
        const double peak = outcome_in(&t, 0, 0, at), value = t.values.values[0];
        EXPECT(hypot(t.places.values[0] - at[0], t.places.values[1] - at[1]) < 6e-6 &&
                   t.bounds.values[0] >= peak && t.bounds.values[0] - value <= TOLERANCE * value,
               "%s: value %.9g and bound %.9g for %.9g", text, value, t.bounds.values[0], peak);
    }
}
END_TEST

START_TEST(awkward_formulas_get_tight_bounds)
{
    const struct {
        const char *formula;
        double greatest, least;
    } cases[] = {
        {"7", 7, 7},
        {"sqrt(z)", 1, 0},
        {"sqrt(z^2 + u^2)", M_SQRT2, 0},
        {"sqrt(1 - u^2)", 1, 0},
        {"sqrt(0.3^2 - (0.3*u)^2)", 0.3, 0},
        {"sqrt(z - z^2) + u", 1.5, -1},
        {"sqrt(1 - sin(2*u)^2)", 1, 0},
        {"sqrt(1 - exp(-z))", sqrt(1 - exp(-1)), 0},
        {"acos(z^2.5)", M_PI_2, 0},
        {"z^1.5 - z", 0, -4.0 / 27},
        {"1 / z", INFINITY, 1},
        {"1 / u", INFINITY, -INFINITY},
        {"exp(-1 / z)", exp(-1), 0},
        {"log(z)", 0, -INFINITY},
        {"sin(u) / u", NAN, NAN},
        {"z * log(z)", NAN, NAN},
        {"sqrt(abs(z - 0.3) + abs(u - 0.7) - 1e-5)", NAN, NAN},
        {"if(z > 0.3, sqrt(z - 0.3), 0)", sqrt(0.7), 0},
        {"if(z > u, sqrt(z - u), 0)", M_SQRT2, 0},
        {"if(z*u < 0 or z < u, 0, sqrt(z*u) + sqrt(z - u)*0)", 1, 0},
        {"if(z > u, sqrt(z - u - 1e-3), 0)", NAN, NAN},
        {"if(z > u, 0 * log(z - u), 1)", 1, 0},
        {"if(z >= u, 0 * log(z - u), 1)", NAN, NAN},
        {"sqrt(z - z^2) + sqrt(abs(u) - u^2)", 1, 0},
        {"u >= 0 and sqrt(u) > 0.5", 1, 0},
        {"floor(5*z) + u - u^2", 5.25, -2},
        {"(z < 0.3) * u + (z >= 0.3) * (1 - u^2)", 1, -1},
        {"if(z < u, 2, 5) * if(z < u, 3, 1)", 6, 5},
        {"floor(3*z) * (3 - floor(3*z))", 2, 0},
        {"fmod(10*z, 3) - u^2", 3, -1},
        {"if(z + u < 1, z*u, 0)", 0.25, -1},
        {"min(z + u, 1 - z^2 - u^2)", sqrt(3) - 1, -1},
        {"-abs(u) - abs(z - 0.5) + z - z", 0, -1.5},
        {"atan2(u, z - 0.5)", M_PI, -M_PI},
        {"tan(1.5*u)", tan(1.5), -tan(1.5)},
        {"tgamma(1 + 2*z)", 2, 0.8856031944108887},
        {"lgamma(3*u)", INFINITY, -0.1214862905358496},
        {"pow(-1.5, n)", pow(1.5, 40), -pow(1.5, 39)},
        {"1 / (n - 2.5)", 2, -2},
        {"sin(n)", sin(33), sin(11)},
        {"sqrt((k - 1) * (k - 9))", sqrt(33), 0},
        {"k * (10 - k) + z * (1 - z)", 9.25, -24},
    };
    for (size_t i = 0; i < PX_LENGTH(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "uncertain z in [0, 1]; uncertain u in [-1, 1]; uncertain n in [-3, 40] integer;"
                 "uncertain k in {-2, 0.5, 1, 9}; let f = %s; minimize a = f; maximize b = f",
                 cases[i].formula);
        PX_AUTO(trial) t = {0};
        solve(&t, text, 1, PX_PROOF_BUDGET);
        expect_worst(&t, 0, 0, cases[i].greatest, cases[i].formula);
        expect_worst(&t, 0, 1, cases[i].least, cases[i].formula);
    }
}
END_TEST

/* No double squares to 2, and 0.3 * 10 rounds up to 3. */
START_TEST(the_bound_holds_for_real_numbers_too)
{
    PX_AUTO(trial) t = {0};
    solve(&t,
          "var x in [0.3, 0.3]; uncertain z in [1, 2]; minimize a = z^2 == 2;"
          "maximize b = floor(x * 10) + z; minimize c = (z + 1e17) - 1e17",
          1, 1000);
    ck_assert(t.values.values[0] == 0 && t.bounds.values[0] == 1);
    ck_assert(t.values.values[1] >= 4 && t.bounds.values[1] <= 3);
    ck_assert(t.values.values[2] == 0 && t.bounds.values[2] >= 2);
}
END_TEST

/* The budgets from here on are a few times what is needed, and so a test of convergence. */
START_TEST(known_worst_cases_are_closed_in_on)
{
    PX_AUTO(trial) quadratic = {0};
    solve(&quadratic,
          "var x[1..2] in [0, 2]; uncertain z[1..2] in [0, 2];"
          "maximize f1 = x1^2 + x2^2 - x1*(z1^2 - z2^2); maximize f2 = x1^2 - x2^2 - x1*(z1^2 + "
          "z2^2)",
          50, 5);
    PX_AUTO(trial) inner = {0};
    solve(&inner,
          "var x[1..2] in [-5, 5]; uncertain z[1..2] in [-5, 5]; minimize f = 5*(x1^2 + x2^2)"
          " - (z1^2 + z2^2) + x1*(-z1 + z2 + 5) + x2*(z1 - z2 + 3)",
          50, 1000);
    PX_AUTO(trial) two = {0};
    solve(&two,
          "var x[1..2] in [-1, 3]; uncertain z[1..2] in [-4, 4];"
          "minimize f1 = x1^2 + x2^2 + 2*z1*(x2 - 1) - z1^2 - (z2 - x1)^2;"
          "minimize f2 = (x1 - 2)^2 + x2^2 + 2*z2*(x2 - 1) - z2^2 - (z1 + x1)^2",
          50, 1000);
    for (size_t row = 0; row < 50; row++) {
        const double *x = px_row(&quadratic.candidates, row);
        expect_worst(&quadratic, row, 0, x[0] * x[0] + x[1] * x[1] - 4 * x[0], "quadratic");
        expect_worst(&quadratic, row, 1, x[0] * x[0] - x[1] * x[1] - 8 * x[0], "quadratic");
        x = px_row(&inner.candidates, row);
        const double z[] = {(x[1] - x[0]) / 2, (x[0] - x[1]) / 2};
        expect_worst(&inner, row, 0, outcome_in(&inner, row, 0, z), "inner");
        x = px_row(&two.candidates, row);
        const double shared = x[1] * x[1] + (x[1] - 1) * (x[1] - 1);
        expect_worst(&two, row, 0, x[0] * x[0] + shared, "two");
        expect_worst(&two, row, 1, (x[0] - 2) * (x[0] - 2) + shared, "two");
    }

    PX_AUTO(trial) wave = {0};
    solve(&wave,
          "var x in [10, 10]; uncertain z in [0.001, 10]; minimize f = sin(x - z) / hypot(x, z)", 1,
          200);
    expect_worst(&wave, 0, 0, outcome_in(&wave, 0, 0, (double[]){2.1256833}), "no saddle");
}
END_TEST

/* The greatest of b.z - z.z - (sum z)^2 / 20, in ten dimensions, is at z = (b - sum b / 30) / 2. */
START_TEST(a_good_start_closes_many_dimensions)
{
    PX_AUTO(trial) t = {0};
    solve(&t,
          "uncertain z[1..10] in [-2, 2];"
          "minimize f = sum(i in 1..10, i/7*z[i] - z[i]^2) - sum(i in 1..10, z[i])^2 / 20",
          1, 1);
    for (size_t i = 0; i < 10; i++)
        t.places.values[i] = ((double)(i + 1) / 7 - 55.0 / 7 / 30) / 2;
    const double truth = t.values.values[0] = outcome_in(&t, 0, 0, t.places.values);
    prove(&t, TOLERANCE, PX_PROOF_BUDGET);
    expect_worst(&t, 0, 0, truth, "ten dimensions");
}
END_TEST

START_TEST(a_pole_between_levels_is_cut_away_first)
{
    PX_AUTO(trial) t = {0};
    solve(&t,
          "uncertain z[1..8] in [0, 1]; uncertain n in [0, 1e6] integer;"
          "minimize f = (1 + sum(i in 1..8, z[i])) / (n - 2.5)",
          1, 500);
    expect_worst(&t, 0, 0, 18, "pole");
}
END_TEST

static const char BEAM[] =
    "var h in [0.125, 5]; var l in [0.1, 10]; var t in [0.1, 10]; var b in [0.125, 5];"
    "uncertain dh in [-0.01, 0.01]; uncertain dl in [-0.05, 0.05]; uncertain dt in [-0.05, 0.05];"
    "uncertain db in [-0.01, 0.01]; uncertain P in [5400, 6600];"
    "let H = h + dh; let L = l + dl; let T = t + dt; let B = b + db;"
    "minimize cost = 1.10471*H^2*L + 0.04811*T*B*(14 + L);"
    "minimize deflection = 4*P*14^3 / (30e6*T^3*B);"
    "let R = sqrt((L^2 + (H + T)^2)/4); let t1 = P/(sqrt(2)*H*L);"
    "let t2 = P*(14 + L/2)*R / (sqrt(2)*H*L*(L^2/12 + (H + T)^2/4));"
    "require sqrt(t1^2 + t2^2 + t1*t2*L/R) <= 13600; require 6*P*14/(B*T^2) <= 30000;"
    "require H <= B; require P <= 64746.022*(1 - 0.0282346*T)*T*B^3";

static void expect_within_bound(const trial *t, size_t row, size_t k, const double *z, size_t round)
{
    const double sign = t->targets[k].greatest ? 1 : -1, bound = px_row(&t->bounds, row)[k];
    const double value = outcome_in(t, row, k, z);
    EXPECT(isnan(bound) || sign * bound >= (isnan(value) ? INFINITY : sign * value),
           "round %zu, target %zu: %.17g is beyond the bound %.17g", round, k, value, bound);
}

START_TEST(the_beam_is_proved_with_its_constraints)
{
    PX_AUTO(trial) t = {0};
    solve(&t, BEAM, 300, 1000);
    for (size_t row = 0; row < t.candidates.rows; row++) {
        for (size_t k = 0; k < t.target_count; k++) {
            expect_worst(&t, row, k, px_row(&t.values, row)[k], "beam");
            for (size_t corner = 0; corner < 32; corner++) {
                double z[5];
                for (size_t i = 0; i < PX_LENGTH(z); i++)
                    z[i] = px_factor_value(&t.problem.uncertain.items[i], corner >> i & 1);
                expect_within_bound(&t, row, k, z, row);
            }
        }
    }

    px_random random = {5};
    t.candidates.rows = 1;
    memcpy(t.candidates.values, (double[]){0.5, 4, 9, 0.6}, 4 * sizeof(double));
    start_anywhere(&t, &random);
    prove(&t, TOLERANCE, 100);
    ck_assert_double_eq_tol(t.bounds.values[0], 5.957629, 1e-5);
    ck_assert_double_eq_tol(t.bounds.values[1], 0.00570881, 1e-6);
    for (size_t k = 2; k < t.target_count; k += 2)
        ck_assert(t.bounds.values[k] > 0 && t.bounds.values[k + 1] == 0);
}
END_TEST

START_TEST(a_margin_below_the_tolerance_is_still_decided)
{
    PX_AUTO(trial) t = {0};
    solve(&t,
          "uncertain z in [0.1, 1]; minimize f = z; require z - z^2 <= 0.25 + 1e-9;"
          "require z - z^2 <= 0.25 - 1e-9; require z - z^2 < 0.25 + 1e-3",
          1, 1000);
    ck_assert(t.bounds.values[2] == 0);
    ck_assert(t.values.values[4] > 0);
    ck_assert(t.bounds.values[6] == 0);
}
END_TEST

static bool same_bytes(const px_matrix *a, const px_matrix *b)
{
    return memcmp(a->values, b->values, a->rows * a->columns * sizeof *a->values) == 0;
}

START_TEST(threads_change_nothing)
{
    PX_AUTO(trial) one = {0};
    PX_AUTO(trial) several = {0};
    const int usual = omp_get_max_threads();
    omp_set_num_threads(1);
    solve(&one, BEAM, 200, 7);
    omp_set_num_threads(5);
    solve(&several, BEAM, 200, 7);
    omp_set_num_threads(usual);
    ck_assert(same_bytes(&one.values, &several.values) &&
              same_bytes(&one.places, &several.places) && same_bytes(&one.bounds, &several.bounds));
}
END_TEST

/* Half of the operations are arithmetic, and a part is often used again. */
static px_ref grow(px_graph *graph, px_random *random, size_t depth)
{
    static const double constants[] = {0, 1, -1, 2, 3, 0.5, 0.1, -2.5, 7, 1e9, 1e300, INFINITY};
    const size_t kind = px_random_below(random, 12);
    if (depth > 0 && kind == 0 && graph->count > 0)
        return (px_ref)px_random_below(random, graph->count);
    if (depth == 0 && kind < 3)
        return px_graph_constant(graph, constants[px_random_below(random, PX_LENGTH(constants))]);
    if (depth == 0)
        return kind == 3 ? px_graph_input(graph, PX_VARIABLE, 0)
                         : px_graph_input(graph, PX_UNCERTAIN, px_random_below(random, FACTORS));
    const px_operation last = kind < 6 ? PX_DIVIDE : kind < 8 ? PX_SQRT : PX_OPERATION_COUNT - 1;
    const px_operation operation = PX_ADD + px_random_below(random, last - PX_ADD + 1);
    px_ref operands[PX_MOST_OPERANDS] = {0};
    for (size_t i = 0; i < px_operations[operation].operands; i++)
        operands[i] = grow(graph, random, px_random_below(random, 3) ? depth - 1 : depth / 2);
    return px_graph_apply(graph, operation, operands);
}

/* A branch that its condition may or may not keep from being NaN. */
static px_ref grow_guarded(px_graph *graph, px_random *random)
{
    static const px_operation risks[] = {PX_SQRT, PX_LOG, PX_ACOSH};
    const px_ref a = grow(graph, random, 1), b = grow(graph, random, 1);
    px_ref condition = px_graph_binary(graph, PX_LESS + px_random_below(random, 2), a, b);
    if (px_random_below(random, 2))
        condition = px_graph_apply(graph, PX_AND + px_random_below(random, 3),
                                   (px_ref[]){condition, grow(graph, random, 1), 0});
    const px_ref arguments[] = {a, b, px_graph_binary(graph, PX_SUBTRACT, a, b),
                                px_graph_binary(graph, PX_SUBTRACT, b, a)};
    px_ref operands[] = {condition, a, b};
    operands[1 + px_random_below(random, 2)] = px_graph_unary(
        graph, risks[px_random_below(random, 3)], arguments[px_random_below(random, 4)]);
    return px_graph_apply(graph, PX_IF, operands);
}

/* Ends, round numbers, anywhere, or very near to the worst point that is known. */
static double draw_probe(const px_factor *factor, double worst, px_random *random)
{
    const double unit = px_random_unit(random);
    const size_t kind = px_random_below(random, 4);
    if (kind == 0)
        return worst;
    if (kind == 1 && factor->levels == 0)
        return px_clamp(worst + (unit - 0.5) * exp2(-55 * px_random_unit(random)), factor->low,
                        factor->high);
    return px_factor_value(factor, kind == 2 ? round(4 * unit) / 4 : unit);
}

static void draw_formula(trial *t, px_random *random, size_t round)
{
    static const char *const domains[] = {
        "[0, 1]",     "[-1, 1]",     "[-3.7, 9.1]", "[0.2, 0.9]",      "[1, 2.5]",
        "[-2, -0.1]", "[-1e9, 1e7]", "[2, 2]",      "[-4, 6] integer", "{-1, 0, 0.3, 2, 50}"};
    const char *chosen[FACTORS];
    for (size_t i = 0; i < FACTORS; i++)
        chosen[i] = domains[px_random_below(random, PX_LENGTH(domains))];
    char text[256];
    snprintf(text, sizeof text,
             "var x in [-2, 2]; uncertain a in %s; uncertain b in %s; uncertain c in %s;"
             "minimize f = x",
             chosen[0], chosen[1], chosen[2]);
    load(t, text);
    px_graph *graph = &t->problem.graph;
    const px_ref formula =
        round % 7 ? grow(graph, random, 1 + round % 5) : grow_guarded(graph, random);
    t->target_count = 0;
    aim_at(t, formula, true);
    aim_at(t, formula, false);
    aim_at(t, px_graph_binary(graph, PX_MAX, formula, px_graph_constant(graph, 0)), true);
}

START_TEST(no_point_is_beyond_the_bound)
{
    enum { ROUNDS = 2000 };
    const size_t probes = full_or_quick(150, 15);
    static const uint64_t budgets[] = {1, 12, 600};
    size_t finite = 0, closed = 0;
    omp_set_num_threads(1); /* on a busy machine, waking threads would take most of the time */
    for (size_t round = 0; round < ROUNDS; round++) {
        px_random random = px_random_stream((uint64_t)_i, round);
        PX_AUTO(trial) t = {0};
        draw_formula(&t, &random, round);
        draw_candidates(&t, 1, &random);
        start_anywhere(&t, &random);
        prove(&t, round % 4 ? TOLERANCE : 0, budgets[_i]);
        for (size_t k = 0; k < t.target_count; k++) {
            for (size_t probe = 0; probe < probes; probe++) {
                double z[FACTORS];
                for (size_t i = 0; i < FACTORS; i++)
                    z[i] =
                        draw_probe(&t.problem.uncertain.items[i], place_of(&t, 0, k)[i], &random);
                expect_within_bound(&t, 0, k, z, round);
            }
        }
        const double value = t.values.values[0], bound = t.bounds.values[0];
        finite += isfinite(bound) != 0;
        closed += isfinite(bound) && bound - value <= TOLERANCE * fmax(1, fabs(value));
    }
    /* Infinite bounds would pass the rest of this test. */
    ck_assert_uint_gt(finite, ROUNDS / 2);
    ck_assert(budgets[_i] < 100 || closed > finite * 9 / 10);
}
END_TEST

START_TEST(a_full_queue_goes_deep_and_then_refuses)
{
    enum { SIDES = 1000 };
    static px_interval box[SIDES];
    PX_AUTO(px_queue) queue = {0};
    px_queue_reset(&queue, SIDES);
    px_random random = {6};
    px_piece_verdict verdict = {0};
    do {
        verdict.bound = px_random_unit(&random);
        box[SIDES - 1] = (px_interval){verdict.bound, (double)queue.count};
    } while (px_queue_push(&queue, box, verdict));
    ck_assert(!queue.failed && queue.count == 2 * queue.ample);

    for (double last = 1; px_queue_pop(&queue, box, &verdict);) {
        EXPECT(box[SIDES - 1].low == verdict.bound, "a box has lost its verdict");
        if (queue.count >= queue.ample) {
            EXPECT(box[SIDES - 1].high == (double)queue.count, "the newest is not first");
        } else {
            EXPECT(verdict.bound <= last, "the highest is not first");
            last = verdict.bound;
        }
    }
}
END_TEST

TESTS
{
    tcase_add_test(plain, a_narrow_spike_is_found);
    tcase_add_test(plain, awkward_formulas_get_tight_bounds);
    tcase_add_test(plain, the_bound_holds_for_real_numbers_too);
    tcase_add_test(plain, known_worst_cases_are_closed_in_on);
    tcase_add_test(plain, a_good_start_closes_many_dimensions);
    tcase_add_test(plain, a_pole_between_levels_is_cut_away_first);
    tcase_add_test(plain, the_beam_is_proved_with_its_constraints);
    tcase_add_test(plain, a_margin_below_the_tolerance_is_still_decided);
    tcase_add_test(plain, threads_change_nothing);
    tcase_add_loop_test(plain, no_point_is_beyond_the_bound, 0, 3);
    tcase_add_test(plain, a_full_queue_goes_deep_and_then_refuses);
}
