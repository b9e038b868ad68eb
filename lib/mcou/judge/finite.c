#include "mcou/judge/finite.h"

#include "base/threads.h"
#include "mcou/judge/measure.h"

enum { OUTCOMES_PER_THREAD = 1 << 14 };

/* Whether the evaluator can reduce the outcomes as it goes. */
static bool is_fused(const px_finite *f)
{
    return f->agenda->only_worst && !f->conditions->simulator;
}

static px_evaluator *evaluator_for(px_finite *f, px_reduction reduction, px_error *error)
{
    const px_formula_task task = {.graph = &f->agenda->problem->graph,
                                  .targets = f->agenda->targets,
                                  .target_count = f->agenda->count,
                                  .variable_count = f->agenda->problem->variables.count,
                                  .scenarios = &f->conditions->scenarios,
                                  .reduction = reduction};
    px_evaluator **evaluator = &f->evaluators[reduction];
    if (!*evaluator)
        *evaluator = px_evaluator_new(&task, f->compute, error);
    return *evaluator;
}

static bool evaluate(px_finite *f, px_reduction reduction, const px_matrix *candidates,
                     px_matrix *results, px_error *error)
{
    if (f->conditions->simulator)
        return px_cases_run(&f->cases, candidates, results, error);
    px_evaluator *evaluator = evaluator_for(f, reduction, error);
    if (!evaluator)
        return false;
    px_evaluator_expect(evaluator,
                        f->expected_candidates / (double)px_rank_count(f->compute->cluster));
    return px_evaluate(evaluator, candidates, results, error);
}

bool px_finite_start(px_finite *finite, px_reduction reduction, px_error *error)
{
    const px_agenda *agenda = finite->agenda;
    const size_t scenarios = agenda->has_regret ? finite->conditions->scenarios.rows : 0;
    if (!px_matrix_resize(&finite->best, scenarios, agenda->problem->criteria.count, error))
        return false;
    for (size_t i = 0; i < finite->best.rows * finite->best.columns; i++)
        finite->best.values[i] = NAN;
    if (finite->conditions->simulator)
        return px_cases_start(&finite->cases, agenda, finite->conditions, finite->compute, error);
    return evaluator_for(finite, is_fused(finite) ? reduction : PX_OUTCOMES, error);
}

static px_outcome measure_target(const px_finite *f, size_t candidate, size_t target,
                                 px_outcome *outcomes)
{
    const size_t count = f->conditions->scenarios.rows;
    const px_matrix *weights = &f->conditions->weights;
    const px_measure measure = f->agenda->measures[target];
    const double sign = px_agenda_sign(f->agenda, target);
    for (uint32_t s = 0; s < count; s++)
        outcomes[s] = (px_outcome){sign * px_row(&f->outcomes, candidate * count + s)[target],
                                   weights->rows > 0 ? weights->values[s] : 1, s};
    for (size_t s = 0; measure.kind == PX_REGRET && s < count; s++)
        outcomes[s].loss = px_regret(outcomes[s].loss, px_row(&f->best, s)[target]);
    px_outcome result = px_measure_outcomes(measure, outcomes, count);
    result.loss *= measure.kind == PX_REGRET ? 1 : sign;
    return result;
}

/* Fills in a row for each candidate of the outcomes at hand, with witnesses if there is room. */
static bool measure_outcomes(const px_finite *f, const px_matrix *results, px_error *error)
{
    const size_t scenarios = f->conditions->scenarios.rows, targets = f->agenda->count;
    const size_t parts =
        px_min(results->rows, px_part_count(f->outcomes.rows * targets, OUTCOMES_PER_THREAD));
    PX_AUTO(px_arena) scratch = {0};
    px_outcome *room = PX_NEW(&scratch, px_outcome, parts * scenarios);
    if (!px_arena_check(&scratch, error))
        return false;
#pragma omp parallel for if (parts > 1)
    for (size_t part = 0; part < parts; part++) {
        const size_t end = px_part_start(results->rows, parts, part + 1);
        for (size_t row = px_part_start(results->rows, parts, part); row < end; row++) {
            for (size_t target = 0; target < targets; target++) {
                const px_outcome result = measure_target(f, row, target, room + part * scenarios);
                px_row(results, row)[target] = result.loss;
                if (results->columns > targets)
                    px_row(results, row)[targets + target] = result.scenario;
            }
        }
    }
    return true;
}

bool px_finite_judge(px_finite *finite, px_reduction reduction, const px_matrix *candidates,
                     px_matrix *results, px_error *error)
{
    if (reduction == PX_OUTCOMES || is_fused(finite))
        return evaluate(finite, reduction, candidates, results, error);

    const size_t width = finite->agenda->count * (reduction == PX_WITNESSES ? 2 : 1);
    const size_t batch = px_finite_batch(finite, reduction);
    if (!px_matrix_resize(results, candidates->rows, width, error))
        return false;
    for (size_t first = 0; first < candidates->rows; first += batch) {
        const size_t count = px_min(batch, candidates->rows - first);
        const px_matrix some = px_matrix_view(candidates, first, count);
        const px_matrix theirs = px_matrix_view(results, first, count);
        if (!evaluate(finite, PX_OUTCOMES, &some, &finite->outcomes, error) ||
            !measure_outcomes(finite, &theirs, error))
            return false;
    }
    return true;
}

static void improve_best(px_finite *f, size_t candidate)
{
    f->feasible++;
    for (size_t s = 0; s < f->best.rows; s++) {
        const double *outcome = px_row(&f->outcomes, candidate * f->best.rows + s);
        double *best = px_row(&f->best, s);
        for (size_t j = 0; j < f->best.columns; j++)
            best[j] = fmin(best[j], px_agenda_sign(f->agenda, j) * outcome[j]);
    }
}

bool px_finite_survey(px_finite *finite, const px_matrix *candidates, px_error *error)
{
    PX_AUTO(px_matrix) values = {0};
    const size_t batch = px_finite_batch(finite, PX_EXTREMES);
    for (size_t first = 0; first < candidates->rows; first += batch) {
        const px_matrix some =
            px_matrix_view(candidates, first, px_min(batch, candidates->rows - first));
        if (!px_finite_judge(finite, PX_EXTREMES, &some, &values, error))
            return false;
        for (size_t row = 0; row < some.rows; row++)
            if (px_agenda_violation(finite->agenda, px_row(&values, row)) == 0)
                improve_best(finite, row);
    }
    return true;
}

size_t px_finite_batch(const px_finite *finite, px_reduction reduction)
{
    enum { MOST_NUMBERS = 1 << 20, ENOUGH_FOR_THREADS = 256 };
    static const double CORE_SECONDS = 2;
    const px_problem *problem = finite->agenda->problem;
    const bool fused = is_fused(finite) && reduction != PX_OUTCOMES;
    const size_t rows_each = fused ? 1 : finite->conditions->scenarios.rows;
    size_t width = finite->agenda->count;
    if (reduction != PX_EXTREMES)
        width += problem->uncertain.count * (fused ? problem->criteria.count : 1);
    if (finite->conditions->simulator)
        width += finite->cases.simulation.input_count;

    const size_t by_size = px_divide_up(MOST_NUMBERS, rows_each * width);
    if (!fused)
        return by_size;
    const size_t by_time =
        (size_t)(CORE_SECONDS / px_evaluator_seconds(finite->evaluators[reduction]));
    return px_min(by_size, px_max(by_time, ENOUGH_FOR_THREADS));
}

void px_finite_free(px_finite *finite)
{
    for (size_t i = 0; i < PX_LENGTH(finite->evaluators); i++)
        px_evaluator_free(finite->evaluators[i]);
    px_cases_free(&finite->cases);
    px_matrix_free(&finite->outcomes);
    px_matrix_free(&finite->best);
}
