#include "mcou/judge/minimax.h"

#include "mcou/population.h"
#include "mcou/scores.h"

static bool check_goals(const px_problem *problem, const px_goals *goals, px_error *error)
{
    for (const px_goal *goal = goals->items; goal < goals->items + goals->count; goal++) {
        if (goal->measure.kind != PX_WORST)
            return px_fail(error,
                           "%s: \"%s\" uses the measure %s; this version computes only worst",
                           goal->place, goal->name, px_measure_names[goal->measure.kind]);
        if (problem->graph.nodes[goal->node].depends & PX_ON_OUTPUT)
            return px_fail(error,
                           "%s: \"%s\" needs a simulator's output; this version computes "
                           "only formulas",
                           goal->place, goal->name);
    }
    return true;
}

static bool check_problem(const px_problem *problem, px_error *error)
{
    if (problem->criteria.count + problem->constraints.count == 0)
        return px_fail(error, "%s: nothing to judge by; add a minimize or a maximize",
                       problem->file);
    if (problem->criteria.count > PX_MOST_CRITERIA)
        return px_fail(error, "%s: more than %d criteria", problem->file, PX_MOST_CRITERIA);
    return check_goals(problem, &problem->criteria, error) &&
           check_goals(problem, &problem->constraints, error);
}

/* The targets are the criteria, the constraints' excesses, and for witnesses their slacks. */
bool px_minimax_start(px_minimax *minimax, double expected_candidates, px_compute *compute,
                      px_error *error)
{
    const px_problem *problem = minimax->problem;
    const px_goals *criteria = &problem->criteria, *constraints = &problem->constraints;
    px_target *targets =
        PX_NEW(&minimax->arena, px_target, criteria->count + 2 * constraints->count);
    if (!px_arena_check(&minimax->arena, error) || !check_problem(problem, error))
        return false;

    size_t count = 0;
    for (size_t i = 0; i < criteria->count; i++)
        targets[count++] =
            (px_target){criteria->items[i].node, criteria->items[i].direction == PX_MINIMIZE};
    for (size_t i = 0; i < constraints->count; i++)
        targets[count++] = (px_target){constraints->items[i].margin.excess, true};
    for (size_t i = 0; i < constraints->count && minimax->reduction == PX_WITNESSES; i++)
        targets[count++] = (px_target){constraints->items[i].margin.slack, false};

    const px_task task = {.graph = &problem->graph,
                          .targets = targets,
                          .target_count = count,
                          .variable_count = problem->variables.count,
                          .scenarios = minimax->scenarios,
                          .reduction = minimax->reduction,
                          .expected_candidates = expected_candidates};
    minimax->evaluator = px_evaluator_new(&task, compute, error);
    return minimax->evaluator;
}

static bool declare_joined(px_writer *writer, const char *first, const char *joint,
                           const char *second, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const char *name = px_arena_format(&scratch, "%s%s%s", first, joint, second);
    return px_arena_check(&scratch, error) && px_writer_add(writer, name, error);
}

static bool declare_witnesses(const px_problem *problem, px_writer *writer, px_error *error)
{
    for (size_t i = 0; i < problem->criteria.count; i++)
        for (size_t j = 0; j < problem->uncertain.count; j++)
            if (!declare_joined(writer, problem->criteria.items[i].name, "@",
                                problem->uncertain.items[j].name, error))
                return false;
    for (size_t i = 0; i < problem->constraints.count; i++)
        if (!declare_joined(writer, problem->constraints.items[i].name, "@", "slack", error))
            return false;
    return true;
}

bool px_minimax_declare(const px_minimax *minimax, px_writer *writer, px_error *error)
{
    const px_problem *problem = minimax->problem;
    if (minimax->reduction == PX_OUTCOMES &&
        !(px_writer_add(writer, "candidate", error) && px_writer_add(writer, "scenario", error) &&
          px_declare_factors(writer, &problem->uncertain, error)))
        return false;
    for (size_t i = 0; i < problem->criteria.count; i++) {
        const px_goal *goal = &problem->criteria.items[i];
        if (!declare_joined(writer, goal->direction == PX_MINIMIZE ? "min" : "max", ":", goal->name,
                            error))
            return false;
    }
    return (problem->constraints.count == 0 || px_writer_add(writer, "violation", error)) &&
           (minimax->reduction != PX_WITNESSES || declare_witnesses(problem, writer, error));
}

bool px_minimax_outdates(const px_minimax *minimax, const char *column)
{
    static const char *const rankings[] = {"rank", "crowding", "dominators", "fitness"};
    for (size_t i = 0; i < PX_LENGTH(rankings); i++)
        if (strcmp(column, rankings[i]) == 0)
            return true;
    const px_goals *criteria = &minimax->problem->criteria;
    for (const px_goal *goal = criteria->items; goal < criteria->items + criteria->count; goal++)
        if (px_name_direction(column) == -goal->direction &&
            strcmp(px_bare_name(column), goal->name) == 0)
            return true;
    return strchr(column, '@');
}

/* Writes the criteria, and returns the violation. */
PX_INLINE double judge(px_minimax *minimax, const double *raw, double *to)
{
    const size_t criteria = minimax->problem->criteria.count;
    bool undefined = false;
    for (size_t j = 0; j < criteria; j++) {
        to[j] = raw[j];
        undefined |= isnan(raw[j]);
    }
    double violation = 0;
    for (size_t j = criteria; j < criteria + minimax->problem->constraints.count; j++) {
        violation += isnan(raw[j]) ? INFINITY : raw[j] > 0 ? raw[j] : 0;
        undefined |= isnan(raw[j]);
    }
    minimax->rows++;
    minimax->undefined += undefined;
    return violation;
}

static double *copy_scenario(const px_minimax *minimax, size_t scenario, double *to)
{
    return mempcpy(to, px_row(minimax->scenarios, scenario),
                   minimax->scenarios->columns * sizeof *to);
}

static size_t judged_width(const px_problem *problem)
{
    return problem->criteria.count + (problem->constraints.count > 0);
}

static void fill_row(px_minimax *minimax, size_t row, double *to)
{
    const px_problem *problem = minimax->problem;
    const size_t criteria = problem->criteria.count, constraints = problem->constraints.count;
    const double *raw = px_row(&minimax->raw, row);
    if (minimax->reduction == PX_OUTCOMES) {
        const size_t candidate = minimax->candidates + row / minimax->scenarios->rows;
        const size_t scenario = row % minimax->scenarios->rows;
        *to++ = (double)(candidate + 1);
        *to++ = (double)(scenario + 1);
        to = copy_scenario(minimax, scenario, to);
    }
    const double violation = judge(minimax, raw, to);
    to += criteria;
    if (constraints > 0)
        *to++ = violation;
    if (minimax->reduction == PX_WITNESSES) {
        const double *witnesses = raw + minimax->raw.columns / 2;
        for (size_t j = 0; j < criteria; j++)
            to = copy_scenario(minimax, (size_t)witnesses[j], to);
        memcpy(to, raw + criteria + constraints, constraints * sizeof *to);
    }
}

static size_t result_width(const px_minimax *minimax)
{
    const px_problem *problem = minimax->problem;
    switch (minimax->reduction) {
    case PX_OUTCOMES: return 2 + problem->uncertain.count + judged_width(problem);
    case PX_WITNESSES:
        return judged_width(problem) + problem->criteria.count * problem->uncertain.count +
               problem->constraints.count;
    default: return judged_width(problem);
    }
}

bool px_minimax_run(px_minimax *minimax, const px_matrix *candidates, px_matrix *results,
                    px_error *error)
{
    if (!px_evaluate(minimax->evaluator, candidates, &minimax->raw, error) ||
        !px_matrix_resize(results, minimax->raw.rows, result_width(minimax), error))
        return false;
    for (size_t row = 0; row < results->rows; row++)
        fill_row(minimax, row, px_row(results, row));
    minimax->candidates += candidates->rows;
    return true;
}

size_t px_minimax_batch(const px_minimax *minimax)
{
    enum { MOST_NUMBERS = 1 << 20, ENOUGH_FOR_THREADS = 256 };
    static const double CORE_SECONDS = 2;
    const size_t rows_each = minimax->reduction == PX_OUTCOMES ? minimax->scenarios->rows : 1;
    const size_t width = result_width(minimax) + minimax->problem->constraints.count;
    const size_t by_time = (size_t)(CORE_SECONDS / px_evaluator_seconds(minimax->evaluator));
    return px_min(px_divide_up(MOST_NUMBERS, rows_each * width),
                  px_max(by_time, ENOUGH_FOR_THREADS));
}

bool px_minimax_score(px_minimax *minimax, const px_matrix *candidates, px_matrix *scores,
                      px_error *error)
{
    const px_goals *criteria = &minimax->problem->criteria;
    if (!px_evaluate(minimax->evaluator, candidates, &minimax->raw, error) ||
        !px_matrix_resize(scores, candidates->rows, criteria->count + 1, error))
        return false;
    for (size_t row = 0; row < scores->rows; row++) {
        double *score = px_row(scores, row);
        score[criteria->count] = judge(minimax, px_row(&minimax->raw, row), score);
        for (size_t j = 0; j < criteria->count; j++)
            score[j] *= criteria->items[j].direction;
    }
    return true;
}

double *px_minimax_unscore(const px_minimax *minimax, const double *score, double *results)
{
    const px_goals *criteria = &minimax->problem->criteria;
    for (size_t j = 0; j < judged_width(minimax->problem); j++)
        *results++ = j < criteria->count ? score[j] * criteria->items[j].direction : score[j];
    return results;
}

void px_minimax_report(const px_minimax *minimax, const px_monitor *monitor)
{
    if (minimax->undefined > 0)
        px_tell(monitor, PX_NOTE,
                "%zu of %zu %s%s had an outcome that is NaN, which makes a criterion nan or the "
                "violation inf",
                minimax->undefined, minimax->rows,
                minimax->reduction == PX_OUTCOMES ? "row" : "candidate", px_plural(minimax->rows));
}

void px_minimax_free(px_minimax *minimax)
{
    px_evaluator_free(minimax->evaluator);
    px_matrix_free(&minimax->raw);
    px_arena_free(&minimax->arena);
}

bool px_nominal_scenario(const px_problem *problem, px_matrix *scenarios, px_error *error)
{
    if (!px_matrix_resize(scenarios, 1, problem->uncertain.count, error))
        return false;
    for (size_t j = 0; j < problem->uncertain.count; j++) {
        const px_factor *factor = &problem->uncertain.items[j];
        if (isnan(factor->nominal))
            return px_fail(error,
                           "%s: \"%s\" has no nominal value; give it a range, or add: "
                           "nominal VALUE",
                           factor->place, factor->name);
        scenarios->values[j] = factor->nominal;
    }
    return true;
}
