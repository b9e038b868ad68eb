#include "formula/evaluator.h"
#include "base/memory.h"
#include "unit.h"
#include "walk.h"

enum { INPUTS = 3, MOST_TARGETS = PX_OPERATION_COUNT };

typedef struct {
    px_graph graph;
    px_target targets[MOST_TARGETS];
    size_t target_count;
    px_matrix candidates, scenarios;
} trial;

static void trial_free(trial *t)
{
    px_graph_free(&t->graph);
    px_matrix_free(&t->candidates);
    px_matrix_free(&t->scenarios);
}

static bool agree(double found, double expected, double tolerance)
{
    return same_number(found, expected) || fabs(found - expected) <= tolerance * fabs(expected);
}

/* Fills `expected` with the candidate's extremes and witnesses, or with all its outcomes. */
static void predict(const trial *t, size_t candidate, px_reduction reduction, double *values,
                    double *expected)
{
    for (size_t s = 0; s < t->scenarios.rows; s++) {
        walk(&t->graph, t->graph.count, px_row(&t->candidates, candidate), px_row(&t->scenarios, s),
             values);
        for (size_t k = 0; k < t->target_count; k++) {
            const double value = values[t->targets[k].node];
            if (reduction == PX_OUTCOMES) {
                expected[s * t->target_count + k] = value;
            } else if (s == 0 || (isnan(value) && !isnan(expected[k])) ||
                       (t->targets[k].greatest ? value > expected[k] : value < expected[k])) {
                expected[k] = value;
                expected[t->target_count + k] = (double)s;
            }
        }
    }
}

static void run_trial(const trial *t, px_reduction reduction, double tolerance, px_compute *compute)
{
    const px_formula_task task = {&t->graph, t->targets,    t->target_count,
                                  INPUTS,    &t->scenarios, reduction};
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_matrix) results = {0};
    PX_AUTO_POINTER(px_evaluator) evaluator = px_evaluator_new(&task, compute, &failure);
    MUST(evaluator && px_evaluate(evaluator, &t->candidates, &results, &failure));

    const size_t each = results.rows / t->candidates.rows * results.columns;
    double *values = PX_NEW(&arena, double, t->graph.count),
           *expected = PX_NEW(&arena, double, 2 * each);
    for (size_t i = 0; i < t->candidates.rows; i++) {
        predict(t, i, reduction, values, expected);
        for (size_t j = 0; j < each; j++)
            EXPECT(agree(results.values[i * each + j], expected[j], tolerance),
                   "reduction %d, candidate %zu, result %zu: %.17g, not %.17g", reduction, i, j,
                   results.values[i * each + j], expected[j]);
    }
}

static void fill(px_matrix *matrix, size_t rows, px_random *random, bool tame)
{
    static const double awkward[] = {0, 1, -1, 2, 0.5, 1e200, -1e200, INFINITY, -INFINITY, NAN};
    MUST(px_matrix_resize(matrix, rows, INPUTS, &failure));
    for (size_t i = 0; i < rows * INPUTS; i++) {
        const size_t choice = px_random_below(random, tame ? 5 : 200);
        matrix->values[i] = choice < (tame ? 2 : PX_LENGTH(awkward))
                                ? awkward[choice]
                                : 6 * px_random_unit(random) - 3;
    }
}

/* A random formula of the operations up to `last`, which now and then reuses a part. */
static px_ref grow(px_graph *graph, px_random *random, px_operation last, size_t depth)
{
    if (depth == 0 || px_random_below(random, 8) == 0) {
        const size_t kind = px_random_below(random, 7);
        if (kind == 0 && graph->count > 0)
            return (px_ref)px_random_below(random, graph->count);
        return kind <= 1 ? px_graph_constant(graph, 0.75 * (double)px_random_below(random, 4))
                         : px_graph_input(graph, kind <= 4 ? PX_VARIABLE : PX_UNCERTAIN,
                                          px_random_below(random, INPUTS));
    }
    const px_operation highest =
        px_random_below(random, 2) ? last : (px_operation)px_min(last, PX_DIVIDE);
    const px_operation operation = PX_ADD + px_random_below(random, highest - PX_ADD + 1);
    px_ref operands[PX_MOST_OPERANDS];
    for (size_t i = 0; i < px_operations[operation].operands; i++)
        operands[i] = i > 0 && px_random_below(random, 6) == 0
                          ? operands[0]
                          : grow(graph, random, last, depth - 1);
    return px_graph_apply(graph, operation, operands);
}

/* Even rounds are polynomials, which are often provably finite. */
START_TEST(random_formulas_give_the_bits_of_a_plain_walk)
{
    static const size_t candidates[] = {70, 17, 1, 530}, scenarios[] = {131, 300, 1, 65, 32};
    PX_AUTO(px_compute) compute = open_test_device();
    /* Each kernel takes seconds to compile. */
    const size_t rounds = compute.opencl ? 2 : full_or_quick(300, 60);
    for (size_t round = 0; round < rounds; round++) {
        px_random random = px_random_stream((uint64_t)_i, round);
        PX_AUTO(trial) t = {.target_count = compute.opencl ? 6 : 1 + round % 7};
        for (size_t k = 0; k < t.target_count; k++) {
            t.targets[k].node =
                grow(&t.graph, &random, round % 2 ? PX_SQRT : PX_MULTIPLY, 1 + (round + k) % 5);
            t.targets[k].greatest = px_random_below(&random, 2);
        }
        fill(&t.candidates, candidates[round / 2 % PX_LENGTH(candidates)], &random,
             round % 6 == 0 || round % 6 == 2);
        fill(&t.scenarios, scenarios[round % PX_LENGTH(scenarios)], &random,
             round % 3 < 2 && round != 1);
        run_trial(&t, (px_reduction)_i, 0, &compute);
    }
}
END_TEST

/* The native loop adds such a term after taking the extreme, which must change no bit. */
START_TEST(a_term_of_the_candidate_alone_is_exact)
{
    PX_AUTO(px_compute) compute = open_test_device();
    PX_AUTO(trial) t = {.target_count = 6};
    px_random random = {14};
    const px_ref x = px_graph_input(&t.graph, PX_VARIABLE, 0),
                 z = px_graph_input(&t.graph, PX_UNCERTAIN, 0);
    for (size_t k = 0; k < t.target_count; k++) {
        const px_ref own =
            px_graph_binary(&t.graph, PX_ADD, x, px_graph_constant(&t.graph, (double)k));
        const px_ref both = px_graph_binary(&t.graph, PX_MULTIPLY, own, z);
        t.targets[k].node = px_graph_binary(&t.graph, k < 2 ? PX_ADD : PX_SUBTRACT,
                                            k < 4 ? x : both, k < 4 ? both : x);
        t.targets[k].greatest = k % 2;
    }
    fill(&t.candidates, 70, &random, true);
    fill(&t.scenarios, 131, &random, true);
    run_trial(&t, PX_EXTREMES, 0, &compute);
}
END_TEST

START_TEST(every_operation_agrees_with_libm)
{
    PX_AUTO(px_compute) compute = open_test_device();
    PX_AUTO(trial) t = {0};
    px_random random = {12};
    const px_ref operands[] = {px_graph_input(&t.graph, PX_VARIABLE, 0),
                               px_graph_input(&t.graph, PX_VARIABLE, 1),
                               px_graph_input(&t.graph, PX_UNCERTAIN, 0)};
    for (px_operation operation = PX_ADD; operation < PX_OPERATION_COUNT; operation++)
        t.targets[t.target_count++].node = px_graph_apply(&t.graph, operation, operands);
    fill(&t.candidates, 2000, &random, false);
    fill(&t.scenarios, 2, &random, true);
    run_trial(&t, PX_OUTCOMES, 1e-13, &compute);
}
END_TEST

/* Finite inputs can still overflow, and then make inf - inf. */
START_TEST(an_overflow_is_not_taken_for_finite)
{
    PX_AUTO(px_compute) compute = open_test_device();
    PX_AUTO(trial) t = {.target_count = 1};
    px_random random = {13};
    const px_ref x = px_graph_input(&t.graph, PX_VARIABLE, 0),
                 z = px_graph_input(&t.graph, PX_UNCERTAIN, 0);
    const px_ref square = px_graph_binary(&t.graph, PX_MULTIPLY, x, x);
    t.targets[0].node = px_graph_binary(&t.graph, PX_SUBTRACT, square,
                                        px_graph_binary(&t.graph, PX_MULTIPLY, x, z));
    fill(&t.candidates, 20, &random, true);
    fill(&t.scenarios, 100, &random, true);
    px_row(&t.candidates, 7)[0] = px_row(&t.scenarios, 50)[0] = 1e200;
    run_trial(&t, PX_EXTREMES, 0, &compute);
}
END_TEST

TESTS
{
    tcase_add_loop_test(on_device, random_formulas_give_the_bits_of_a_plain_walk, PX_EXTREMES,
                        PX_OUTCOMES + 1);
    tcase_add_test(on_device, a_term_of_the_candidate_alone_is_exact);
    tcase_add_test(on_device, every_operation_agrees_with_libm);
    tcase_add_test(on_device, an_overflow_is_not_taken_for_finite);
}
