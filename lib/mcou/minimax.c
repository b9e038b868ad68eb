#include "mcou/minimax.h"

#include "mcou/box/spread.h"
#include "mcou/judge/spread.h"
#include "mcou/population.h"

#define GIVE_SCENARIOS "give scenarios with -z FILE, which mcou-sample --uncertain writes"

static bool check_goals(const px_minimax *m, const px_goals *goals, px_error *error)
{
    for (const px_goal *goal = goals->items; goal < goals->items + goals->count; goal++) {
        if (m->problem->graph.nodes[goal->node].depends & PX_ON_OUTPUT && !m->conditions->simulator)
            return px_fail_usage(
                error, "%s: \"%s\" needs a simulator's output; give --exec or --exec-each",
                goal->place, goal->name);
        if (goal->measure.kind != PX_WORST && px_is_box(m->conditions))
            return px_fail_usage(error,
                                 "%s: \"%s\" uses the measure %s, which needs a finite set of "
                                 "scenarios; " GIVE_SCENARIOS,
                                 goal->place, goal->name, px_measure_names[goal->measure.kind]);
    }
    return true;
}

static bool check_box(const px_minimax *m, px_error *error)
{
    const px_factors *uncertain = &m->problem->uncertain;
    if (m->conditions->simulator || m->reduction == PX_OUTCOMES)
        return px_fail_usage(
            error,
            "%s: \"%s\" is uncertain, and %s cannot search its range; " GIVE_SCENARIOS
            ", or give --nominal",
            uncertain->items[0].place, uncertain->items[0].name,
            m->conditions->simulator ? "a simulator" : "--outcomes");
    for (const px_factor *f = uncertain->items; f < uncertain->items + uncertain->count; f++)
        if (f->domain == PX_UNBOUNDED)
            return px_fail_usage(error,
                                 "%s: \"%s\" has no range to search; add one, as in: in [0, 1], or "
                                 "give its values with -z FILE",
                                 f->place, f->name);
    return true;
}

enum { NO_CAUSE, UNDEFINED_OUTCOME, FIRST_CONSTRAINT };

/* No label can have brackets. */
static bool name_causes(px_minimax *m, px_error *error)
{
    const px_goals *constraints = &m->problem->constraints;
    size_t number;
    if (!px_names_add(&m->causes, px_span_of("(none)"), &number, error) ||
        !px_names_add(&m->causes, px_span_of("(nan)"), &number, error))
        return false;
    for (size_t i = 0; i < constraints->count; i++)
        if (!px_names_add(&m->causes, px_span_of(constraints->items[i].name), &number, error))
            return false;
    return true;
}

bool px_minimax_start(px_minimax *m, px_error *error)
{
    const px_conditions *conditions = m->conditions;
    const px_problem *problem = m->problem;
    const bool box = px_is_box(conditions);
    const px_purpose purpose = m->tells_causes                ? PX_FOR_SINGLE_SLACKS
                               : m->reduction == PX_OUTCOMES  ? PX_FOR_SINGLE_OUTCOMES
                               : box                          ? PX_FOR_THE_BOX
                               : m->reduction == PX_WITNESSES ? PX_FOR_SLACKS
                                                              : PX_FOR_VIOLATION;
    if (conditions->simulator && problem->outputs.count == 0)
        return px_fail_usage(error,
                             "%s takes nothing from a simulator; declare what it writes, as in: "
                             "output stress",
                             problem->file);
    if (!px_agenda_make(&m->agenda, problem, purpose, error) || (box && !check_box(m, error)) ||
        !check_goals(m, &problem->criteria, error) ||
        !check_goals(m, &problem->constraints, error) ||
        (m->tells_causes && !name_causes(m, error)))
        return false;
    if (!box) {
        m->finite = (px_finite){.agenda = &m->agenda,
                                .conditions = conditions,
                                .compute = m->compute,
                                .expected_candidates = m->expected_candidates};
        return px_finite_start(&m->finite, m->reduction, error);
    }
    m->certifies = conditions->tolerance > 0;
    m->box = (px_box){.agenda = &m->agenda, .seed = conditions->seed, .compute = m->compute};
    return px_box_start(&m->box, error) &&
           (!m->certifies || px_certifier_start(&m->certifier, &m->box, conditions->tolerance,
                                                conditions->proof_budget, error));
}

bool px_minimax_serve(px_minimax *m, px_error *error)
{
    return px_is_box(m->conditions) ? px_box_serve(&m->box, error)
                                    : px_finite_serve(&m->finite, error);
}

static bool declare_detail(const px_minimax *m, px_writer *writer, size_t target,
                           const char *detail, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const char *name = px_agenda_detail(&m->agenda, target, detail, &scratch);
    return px_arena_check(&scratch, error) && px_writer_add(writer, name, error);
}

static bool declare_slacks(const px_minimax *m, px_writer *writer, const char *detail,
                           px_error *error)
{
    for (size_t i = 0; i < m->problem->constraints.count; i++)
        if (!declare_detail(m, writer, px_agenda_slack(&m->agenda, i), detail, error))
            return false;
    return true;
}

static bool declare_witnesses(const px_minimax *m, px_writer *writer, px_error *error)
{
    const px_factors *uncertain = &m->problem->uncertain;
    for (size_t i = 0; i < m->problem->criteria.count; i++)
        for (size_t j = 0; j < uncertain->count; j++)
            if (!declare_detail(m, writer, i, uncertain->items[j].name, error))
                return false;
    return declare_slacks(m, writer, "slack", error);
}

static bool declare_bounds(const px_minimax *m, px_writer *writer, px_error *error)
{
    for (size_t i = 0; i < m->problem->criteria.count; i++)
        if (!declare_detail(m, writer, i, "bound", error))
            return false;
    return declare_slacks(m, writer, "bound", error) &&
           (m->problem->constraints.count == 0 || px_writer_add(writer, "violation@bound", error));
}

static bool declare_causes(const px_minimax *m, px_writer *writer, px_error *error)
{
    return declare_slacks(m, writer, "slack", error) &&
           px_writer_add_texts(writer, "violation@cause", &m->causes, error);
}

bool px_minimax_declare(const px_minimax *m, px_writer *writer, px_error *error)
{
    if (m->reduction == PX_OUTCOMES &&
        !(px_writer_add(writer, "candidate", error) && px_writer_add(writer, "scenario", error) &&
          px_declare_factors(writer, &m->problem->uncertain, error) &&
          (!m->conditions->simulator || px_declare_factors(writer, &m->problem->outputs, error))))
        return false;
    return px_agenda_declare(&m->agenda, writer, error) &&
           (m->reduction != PX_WITNESSES || declare_witnesses(m, writer, error)) &&
           (!m->tells_causes || declare_causes(m, writer, error)) &&
           (!m->certifies || declare_bounds(m, writer, error));
}

size_t px_minimax_width(const px_minimax *m)
{
    const px_problem *p = m->problem;
    const size_t judged = p->criteria.count + (p->constraints.count > 0);
    size_t width = judged;
    if (m->reduction == PX_OUTCOMES)
        width += 2 + p->uncertain.count + (m->conditions->simulator ? p->outputs.count : 0);
    if (m->reduction == PX_WITNESSES)
        width += p->criteria.count * p->uncertain.count + p->constraints.count;
    if (m->tells_causes)
        width += p->constraints.count + 1;
    return width + (m->certifies ? judged + p->constraints.count : 0);
}

static double *describe_case(const px_minimax *m, size_t row, double *to)
{
    const px_matrix *scenarios = &m->conditions->scenarios;
    const size_t candidate = m->candidates + row / scenarios->rows,
                 scenario = row % scenarios->rows;
    *to++ = (double)(candidate + 1);
    *to++ = (double)(scenario + 1);
    to = px_copy_row(to, scenarios, scenario);
    return m->conditions->simulator ? px_copy_row(to, &m->finite.cases.outputs, row) : to;
}

static double *copy_slacks(const px_agenda *agenda, const double *values, double *to)
{
    return mempcpy(to, values + px_agenda_slack(agenda, 0),
                   agenda->problem->constraints.count * sizeof *to);
}

static double *describe_witnesses(const px_minimax *m, size_t row, double *to)
{
    const double *values = px_row(&m->verdicts.values, row);
    const size_t criteria = m->problem->criteria.count;
    if (px_is_box(m->conditions))
        to = mempcpy(to, px_place_of(&m->verdicts, row, 0),
                     criteria * m->problem->uncertain.count * sizeof *to);
    else
        for (size_t j = 0; j < criteria; j++)
            to = px_copy_row(to, &m->conditions->scenarios, (size_t)values[m->agenda.count + j]);
    return copy_slacks(&m->agenda, values, to);
}

static double *describe_causes(const px_agenda *agenda, const double *values, double *to)
{
    const size_t culprit = px_agenda_culprit(agenda, values);
    to = copy_slacks(agenda, values, to);
    *to++ = px_agenda_is_undefined(agenda, values) ? UNDEFINED_OUTCOME
            : culprit == PX_NONE                   ? NO_CAUSE
                                                   : (double)(FIRST_CONSTRAINT + culprit);
    return to;
}

static void describe_bounds(const px_agenda *agenda, const double *bounds, double *to)
{
    to = mempcpy(to, bounds, agenda->problem->criteria.count * sizeof *to);
    to = copy_slacks(agenda, bounds, to);
    if (agenda->problem->constraints.count > 0)
        *to = px_agenda_violation(agenda, bounds);
}

static void count_rows(px_minimax *m)
{
    const px_matrix *values = &m->verdicts.values;
    m->rows += values->rows;
    for (size_t row = 0; row < values->rows; row++)
        m->undefined += px_agenda_is_undefined(&m->agenda, px_row(values, row));
}

bool px_minimax_describe(px_minimax *m, px_matrix *results, px_error *error)
{
    if (!px_matrix_resize(results, m->verdicts.values.rows, px_minimax_width(m), error))
        return false;
    for (size_t row = 0; row < results->rows; row++) {
        double *to = px_row(results, row);
        if (m->reduction == PX_OUTCOMES)
            to = describe_case(m, row, to);
        to = px_agenda_results(&m->agenda, px_row(&m->verdicts.values, row), to);
        if (m->reduction == PX_WITNESSES)
            to = describe_witnesses(m, row, to);
        if (m->tells_causes)
            to = describe_causes(&m->agenda, px_row(&m->verdicts.values, row), to);
        if (m->certifies)
            describe_bounds(&m->agenda, px_row(&m->verdicts.bounds, row), to);
    }
    count_rows(m);
    return true;
}

static bool judge(px_minimax *m, const px_matrix *candidates, px_error *error)
{
    if (!px_is_box(m->conditions))
        return px_spread_judging(&m->finite, m->reduction, candidates, &m->verdicts.values, error);
    return px_box_begin(&m->box, candidates, &m->verdicts, error) &&
           px_spread_search(&m->box, candidates, NULL, &m->verdicts, error) &&
           (!m->certifies || px_spread_proofs(&m->certifier, candidates, &m->verdicts, error));
}

bool px_minimax_run(px_minimax *m, const px_matrix *candidates, px_matrix *results, px_error *error)
{
    if (!judge(m, candidates, error) || !px_minimax_describe(m, results, error))
        return false;
    m->candidates += candidates->rows;
    return true;
}

bool px_minimax_score(px_minimax *m, const px_matrix *candidates, px_matrix *scores,
                      px_error *error)
{
    if (!px_spread_judging(&m->finite, PX_EXTREMES, candidates, &m->verdicts.values, error))
        return false;
    count_rows(m);
    return px_agenda_score(&m->agenda, &m->verdicts.values, scores, error);
}

static size_t batch_of_one_rank(const px_minimax *m)
{
    enum { MOST_NUMBERS = 1 << 20, MOST_SEARCHED = 1024, MOST_PROVED = 128 };
    if (!px_is_box(m->conditions))
        return px_finite_batch(&m->finite, m->reduction);
    const size_t numbers = m->agenda.count * (1 + m->problem->uncertain.count);
    return px_min(px_divide_up(MOST_NUMBERS, numbers), m->certifies ? MOST_PROVED : MOST_SEARCHED);
}

size_t px_minimax_batch(const px_minimax *m)
{
    /* Single outcomes all come to the first rank, and a simulator's batches must not change. */
    const bool is_fixed = m->reduction == PX_OUTCOMES || m->conditions->simulator;
    return batch_of_one_rank(m) * (is_fixed ? 1 : px_rank_count(m->compute->cluster));
}

void px_minimax_report(const px_minimax *m)
{
    const px_monitor *monitor = m->compute->monitor;
    if (m->finite.cases.simulator)
        px_simulator_report(m->finite.cases.simulator);
    px_report_undefined(monitor, m->undefined, m->rows,
                        m->reduction == PX_OUTCOMES ? "row" : "candidate");
    px_certifier_report(&m->certifier, monitor);
}

void px_minimax_free(px_minimax *m)
{
    px_names_free(&m->causes);
    px_verdicts_free(&m->verdicts);
    px_certifier_free(&m->certifier);
    px_box_free(&m->box);
    px_finite_free(&m->finite);
    px_agenda_free(&m->agenda);
}
