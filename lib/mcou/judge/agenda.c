#include "mcou/judge/agenda.h"

#include "mcou/scores.h"

#include <float.h>
#include <stdio.h>
#include <strings.h>

static bool is_average(px_measure measure)
{
    return measure.kind == PX_MEAN || measure.kind == PX_CVAR;
}

static void add_target(px_agenda *agenda, px_ref node, bool greatest, px_measure measure)
{
    agenda->targets[agenda->count] = (px_target){node, greatest};
    agenda->measures[agenda->count++] = measure;
    agenda->only_worst &= measure.kind == PX_WORST;
    agenda->has_regret |= measure.kind == PX_REGRET;
}

static px_measure measure_of(const px_goal *goal, px_purpose purpose)
{
    const bool is_single = purpose == PX_FOR_SINGLE_OUTCOMES || purpose == PX_FOR_SINGLE_SLACKS;
    return is_single ? (px_measure){.kind = PX_WORST} : goal->measure;
}

bool px_agenda_make(px_agenda *agenda, const px_problem *problem, px_purpose purpose,
                    px_error *error)
{
    const px_goals *criteria = &problem->criteria, *constraints = &problem->constraints;
    const size_t most = criteria->count + 2 * constraints->count + 2 * problem->edge_count;
    *agenda = (px_agenda){.problem = problem, .only_worst = true};
    agenda->targets = PX_NEW(&agenda->arena, px_target, most);
    agenda->measures = PX_NEW(&agenda->arena, px_measure, most);
    if (!px_arena_check(&agenda->arena, error))
        return false;
    if (most == 0)
        return px_fail(error, "%s: nothing to judge by; add a minimize or a maximize",
                       problem->file);
    if (criteria->count > PX_MOST_CRITERIA)
        return px_fail(error, "%s: more than %d criteria", problem->file, PX_MOST_CRITERIA);

    for (size_t i = 0; i < criteria->count; i++) {
        const px_goal *goal = &criteria->items[i];
        add_target(agenda, goal->node, goal->direction == PX_MINIMIZE, measure_of(goal, purpose));
    }
    bool slacks = purpose != PX_FOR_VIOLATION && purpose != PX_FOR_SINGLE_OUTCOMES;
    for (size_t i = 0; i < constraints->count; i++) {
        const px_goal *goal = &constraints->items[i];
        const px_measure measure = measure_of(goal, purpose);
        /* Averaging excesses would weight the scenarios by their limits. */
        if (is_average(measure))
            add_target(agenda, goal->margin.scale, true, (px_measure){.kind = PX_MEAN});
        else
            add_target(agenda, goal->margin.excess, true, measure);
        slacks |= is_average(measure);
    }
    for (size_t i = 0; slacks && i < constraints->count; i++) {
        const px_goal *goal = &constraints->items[i];
        add_target(agenda, goal->margin.slack, false, measure_of(goal, purpose));
    }
    for (size_t i = 0; purpose == PX_FOR_THE_BOX && i < 2 * problem->edge_count; i++)
        add_target(agenda, problem->edges[i / 2], i % 2 == 0, (px_measure){.kind = PX_WORST});
    return true;
}

static double excess_of(const px_agenda *agenda, const double *values, size_t constraint)
{
    const size_t own = px_agenda_excess(agenda, constraint);
    if (agenda->measures[own].kind != PX_MEAN)
        return values[own];
    const px_problem *problem = agenda->problem;
    const px_node *condition = &problem->graph.nodes[problem->constraints.items[constraint].node];
    const double slack = values[px_agenda_slack(agenda, constraint)];
    if (slack == 0 && condition->operation == PX_LESS)
        return DBL_EPSILON;
    return -slack / fmin(values[own], DBL_MAX);
}

double px_agenda_violation(const px_agenda *agenda, const double *values)
{
    double violation = 0;
    for (size_t i = 0; i < agenda->problem->constraints.count; i++) {
        const double excess = excess_of(agenda, values, i);
        violation += isnan(excess) ? INFINITY : excess > 0 ? excess : 0;
    }
    return violation;
}

bool px_agenda_is_undefined(const px_agenda *agenda, const double *values)
{
    bool undefined = false;
    for (size_t j = 0; j < agenda->problem->criteria.count; j++)
        undefined |= isnan(values[j]);
    for (size_t i = 0; i < agenda->problem->constraints.count; i++)
        undefined |= isnan(excess_of(agenda, values, i));
    return undefined;
}

size_t px_agenda_culprit(const px_agenda *agenda, const double *values)
{
    size_t culprit = PX_NONE;
    double most = 0;
    for (size_t i = 0; i < agenda->problem->constraints.count; i++) {
        const double excess = excess_of(agenda, values, i);
        if (excess > most) {
            most = excess;
            culprit = i;
        }
    }
    return culprit;
}

bool px_agenda_score(const px_agenda *agenda, const px_matrix *values, px_matrix *scores,
                     px_error *error)
{
    const size_t criteria = agenda->problem->criteria.count;
    if (!px_matrix_resize(scores, values->rows, criteria + 1, error))
        return false;
    for (size_t row = 0; row < scores->rows; row++) {
        double *score = px_row(scores, row);
        for (size_t j = 0; j < criteria; j++)
            score[j] = px_agenda_sign(agenda, j) * px_row(values, row)[j];
        score[criteria] = px_agenda_violation(agenda, px_row(values, row));
    }
    return true;
}

static const char *suffix_of(const px_agenda *agenda, size_t target)
{
    return agenda->measures[target].kind == PX_REGRET ? "_regret" : "";
}

static const char *prefix_of(const px_agenda *agenda, size_t criterion)
{
    return agenda->targets[criterion].greatest || agenda->measures[criterion].kind == PX_REGRET
               ? "min:"
               : "max:";
}

bool px_agenda_declare(const px_agenda *agenda, px_writer *writer, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const px_problem *problem = agenda->problem;
    for (size_t j = 0; j < problem->criteria.count; j++) {
        const char *name = px_arena_format(&scratch, "%s%s%s", prefix_of(agenda, j),
                                           problem->criteria.items[j].name, suffix_of(agenda, j));
        if (!px_arena_check(&scratch, error) || !px_writer_add(writer, name, error))
            return false;
    }
    return problem->constraints.count == 0 || px_writer_add(writer, "violation", error);
}

double *px_agenda_results(const px_agenda *agenda, const double *values, double *results)
{
    for (size_t j = 0; j < agenda->problem->criteria.count; j++)
        *results++ = values[j];
    if (agenda->problem->constraints.count > 0)
        *results++ = px_agenda_violation(agenda, values);
    return results;
}

double *px_agenda_unscore(const px_agenda *agenda, const double *score, double *results)
{
    const size_t criteria = agenda->problem->criteria.count;
    for (size_t j = 0; j < criteria; j++)
        *results++ = px_agenda_sign(agenda, j) * score[j];
    if (agenda->problem->constraints.count > 0)
        *results++ = score[criteria];
    return results;
}

const char *px_agenda_detail(const px_agenda *agenda, size_t target, const char *detail,
                             px_arena *arena)
{
    const px_goals *criteria = &agenda->problem->criteria;
    const px_goals *constraints = &agenda->problem->constraints;
    const px_goal *goal = target < criteria->count
                              ? &criteria->items[target]
                              : &constraints->items[target - px_agenda_slack(agenda, 0)];
    return px_arena_format(arena, "%s%s@%s", goal->name, suffix_of(agenda, target), detail);
}

bool px_is_stale(const char *column)
{
    static const char *const rankings[] = {"rank", "crowding", "dominators", "fitness"};
    for (size_t i = 0; i < PX_LENGTH(rankings); i++)
        if (strcasecmp(column, rankings[i]) == 0)
            return true;
    return strchr(column, '@');
}

bool px_agenda_outdates(const px_agenda *agenda, const char *column)
{
    if (agenda->problem->constraints.count > 0 && strcasecmp(column, "violation") == 0)
        return strcmp(column, "violation") != 0;
    bool resembles = false;
    for (size_t j = 0; j < agenda->problem->criteria.count; j++) {
        char own[2 * PX_LONGEST_NAME];
        snprintf(own, sizeof own, "%s%s%s", prefix_of(agenda, j),
                 agenda->problem->criteria.items[j].name, suffix_of(agenda, j));
        if (strcmp(column, own) == 0)
            return false;
        resembles |= px_name_direction(column) != PX_NO_DIRECTION &&
                     strcasecmp(px_bare_name(column), px_bare_name(own)) == 0;
    }
    return resembles || px_is_stale(column);
}

void px_agenda_free(px_agenda *agenda)
{
    px_arena_free(&agenda->arena);
}

void px_report_undefined(const px_monitor *monitor, size_t undefined, size_t all, const char *thing)
{
    if (undefined > 0)
        px_tell(monitor, PX_NOTE,
                "%zu of %zu %s%s had an outcome that is NaN, which makes a criterion nan or the "
                "violation inf",
                undefined, all, thing, px_plural(all));
}
