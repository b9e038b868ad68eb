/* A problem; then NAME=VALUE for a param; then a condition for --where. */
#include "formula/problem.h"
#include "../unit/walk.h"
#include "base/random.h"
#include "formula/filter.h"
#include "formula/proof/prover.h"
#include "fuzz.h"
#include "table/reader.h"

#include <stdlib.h>

enum { MOST_NODES = 400, MOST_TARGETS = 6, CANDIDATES = 2, SCENARIOS = 5, PROOF_BUDGET = 12 };

typedef struct {
    const px_problem *problem;
    px_target targets[MOST_TARGETS];
    size_t count;
    px_matrix candidates, scenarios;
    double walked[CANDIDATES][SCENARIOS][MOST_NODES];
} trial;

static void trial_free(trial *t)
{
    px_matrix_free(&t->candidates);
    px_matrix_free(&t->scenarios);
}

static void add_targets(trial *t, const px_goals *goals)
{
    for (size_t i = 0; i < goals->count && t->count < MOST_TARGETS; i++)
        t->targets[t->count++] =
            (px_target){goals->items[i].node, goals->items[i].direction != PX_MAXIMIZE};
}

/* The first two rows are corners. Says whether all factors have ranges. */
static bool sample(px_matrix *points, size_t rows, const px_factors *factors)
{
    px_random random = {rows};
    bool is_bounded = true;
    MUST(px_matrix_resize(points, rows, factors->count, &failure));
    for (size_t j = 0; j < factors->count; j++) {
        const px_factor *factor = &factors->items[j];
        is_bounded &= factor->domain != PX_UNBOUNDED;
        for (size_t row = 0; row < rows; row++) {
            const double share = row < 2 ? (double)row : px_random_unit(&random);
            double *value = &px_row(points, row)[j];
            *value = factor->domain == PX_UNBOUNDED ? share : px_factor_value(factor, share);
            MUST(px_factor_check(factor, *value, &failure));
        }
    }
    return is_bounded;
}

/* Only up to the square root do all ways of computing give the same bits. */
static void find_exact_nodes(const px_graph *graph, bool *is_exact)
{
    for (size_t ref = 0; ref < graph->count; ref++) {
        const px_node *node = &graph->nodes[ref];
        is_exact[ref] = node->operation <= PX_SQRT;
        for (size_t i = 0; node->operation >= PX_ADD && i < px_operations[node->operation].operands;
             i++)
            is_exact[ref] &= is_exact[node->operands[i]];
    }
}

static double worst_walked(const trial *t, size_t candidate, px_target target)
{
    double worst = t->walked[candidate][0][target.node];
    for (size_t s = 1; s < SCENARIOS; s++) {
        const double value = t->walked[candidate][s][target.node];
        if (isnan(value) || (target.greatest ? value > worst : value < worst))
            worst = value;
    }
    return worst;
}

static void check_evaluator(const trial *t)
{
    const px_formula_task task = {.graph = &t->problem->graph,
                                  .targets = t->targets,
                                  .target_count = t->count,
                                  .variable_count = t->candidates.columns,
                                  .scenarios = &t->scenarios};
    PX_AUTO(px_compute) compute = {.choice = PX_DEVICE_CPU, .simd = px_best_simd()};
    PX_AUTO(px_matrix) results = {0};
    PX_AUTO_POINTER(px_evaluator) evaluator = px_evaluator_new(&task, &compute, &failure);
    MUST(evaluator && px_evaluate(evaluator, &t->candidates, &results, &failure));
    bool is_exact[MOST_NODES];
    find_exact_nodes(task.graph, is_exact);
    for (size_t c = 0; c < CANDIDATES; c++) {
        for (size_t k = 0; k < t->count; k++) {
            const double found = px_row(&results, c)[k], worst = worst_walked(t, c, t->targets[k]);
            EXPECT(!is_exact[t->targets[k].node] || same_number(found, worst),
                   "target %zu of candidate %zu is %a, not %a", k, c, found, worst);
        }
    }
}

/* The prover knows only the first scenario, and its bound must cover the others. */
static void check_prover(const trial *t)
{
    const px_problem *p = t->problem;
    const px_claim claim = {&p->graph, t->targets, t->count, &p->uncertain, 1e-6, PROOF_BUDGET};
    const px_matrix candidate = px_matrix_view(&t->candidates, 1, 1);
    PX_AUTO(px_matrix) values = {0}, places = {0}, bounds = {0};
    MUST(px_matrix_resize(&values, 1, t->count, &failure) &&
         px_matrix_resize(&places, 1, t->count * p->uncertain.count, &failure));
    for (size_t k = 0; k < t->count; k++) {
        values.values[k] = t->walked[1][0][t->targets[k].node];
        px_copy_row(places.values + k * p->uncertain.count, &t->scenarios, 0);
    }
    MUST(px_prove(&claim, &candidate, &values, &places, &bounds, &failure));
    for (size_t k = 0; k < t->count; k++) {
        const double sign = t->targets[k].greatest ? 1 : -1, bound = sign * bounds.values[k];
        const double worst = sign * worst_walked(t, 1, t->targets[k]);
        EXPECT(!(bound < INFINITY) || worst <= bound, "target %zu reaches %a, beyond its bound %a",
               k, worst, bound);
    }
}

static void check_formulas(const px_problem *problem)
{
    PX_AUTO(trial) t = {.problem = problem};
    add_targets(&t, &problem->criteria);
    add_targets(&t, &problem->constraints);
    add_targets(&t, &problem->scalars);
    if (t.count == 0 || problem->outputs.count > 0 || problem->graph.count > MOST_NODES)
        return;
    sample(&t.candidates, CANDIDATES, &problem->variables);
    const bool is_bounded = sample(&t.scenarios, SCENARIOS, &problem->uncertain);
    for (size_t c = 0; c < CANDIDATES; c++)
        for (size_t s = 0; s < SCENARIOS; s++)
            walk(&problem->graph, problem->graph.count, px_row(&t.candidates, c),
                 px_row(&t.scenarios, s), t.walked[c][s]);
    check_evaluator(&t);
    if (is_bounded)
        check_prover(&t);
}

static void check_filter(const char *condition)
{
    static const char table[] = "x,min:y,kind,two words\n1,2,a,NA\n-3,0.5,b,4\n";
    PX_AUTO_POINTER(px_reader) reader =
        px_reader_open_text("table", px_span_of(table), &(px_reader_options){0}, &failure);
    px_rows rows;
    MUST(reader && px_reader_next(reader, &rows, &failure));
    px_filter *filter = px_filter_new(condition, px_reader_header(reader), &failure);
    accepted(filter && px_filter_apply(filter, &rows, &failure));
    px_filter_free(filter);
}

/* A checkpoint must outlive a change of comments. */
static void check_fingerprint(const px_problem *problem, px_problem_source source)
{
    PX_AUTO(px_arena) arena = {0};
    PX_AUTO(px_problem) other = {0};
    const char *text =
        px_arena_format(&arena, "# above\r\n\n%s\n# below", *source.statements.items);
    source.statements.items = &text;
    MUST(text && px_problem_load(&other, &source, &failure));
    EXPECT(other.fingerprint == problem->fingerprint, "comments change the fingerprint");
}

static char *take_string(px_span *input)
{
    const px_span part = take_part(input);
    char *string = strndup(part.bytes, part.length);
    EXPECT(string, "out of memory");
    return string;
}

void fuzz_problem(px_span input)
{
    char *text = take_string(&input), *definition = take_string(&input);
    char *condition = take_string(&input);
    definition[strcspn(definition, "\n")] = '\0';
    const px_problem_source source = {
        .statements = {(const char *[]){text}, 1, 1},
        .definitions = {(const char *[]){definition}, *definition != '\0', 1}};
    PX_AUTO(px_problem) problem = {0};
    if (accepted(px_problem_load(&problem, &source, &failure))) {
        check_formulas(&problem);
        if (problem.graph.count <= MOST_NODES)
            check_fingerprint(&problem, source);
    }
    if (*condition)
        check_filter(condition);
    free(text);
    free(definition);
    free(condition);
}
