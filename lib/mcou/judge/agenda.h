/*
 * The numbers that judging a candidate yields, and what they come to. Measures other than the worst
 * case, and simulators, take all outcomes of a batch and reduce them in measure.c, which serves
 * tables too.
 */
#ifndef PX_MCOU_JUDGE_AGENDA_H
#define PX_MCOU_JUDGE_AGENDA_H

#include "formula/evaluator.h"
#include "formula/problem.h"
#include "table/writer.h"

/*
 * The targets are the criteria, then each constraint's excess, and then, if they are wanted or
 * needed, the slacks. A constraint on an average has its mean scale in place of its excess.
 * For the box, the greatest and the least of each of the problem's edges follow.
 */
typedef struct {
    const px_problem *problem;
    px_target *targets;
    px_measure *measures;
    size_t count;
    bool only_worst, has_regret;
    px_arena arena;
} px_agenda;

typedef enum {
    PX_FOR_VIOLATION,
    PX_FOR_SLACKS,
    PX_FOR_THE_BOX,
    PX_FOR_SINGLE_OUTCOMES, /* all measures are worst */
    PX_FOR_SINGLE_SLACKS    /* likewise */
} px_purpose;

/* The agenda must be freed even if this fails. */
PX_MUST_USE bool px_agenda_make(px_agenda *agenda, const px_problem *problem, px_purpose purpose,
                                px_error *error);

static inline size_t px_agenda_excess(const px_agenda *agenda, size_t constraint)
{
    return agenda->problem->criteria.count + constraint;
}

static inline size_t px_agenda_slack(const px_agenda *agenda, size_t constraint)
{
    return px_agenda_excess(agenda, agenda->problem->constraints.count + constraint);
}

static inline bool px_agenda_is_excess(const px_agenda *agenda, size_t target)
{
    return target >= px_agenda_excess(agenda, 0) && target < px_agenda_slack(agenda, 0);
}

static inline size_t px_agenda_first_edge(const px_agenda *agenda)
{
    return px_agenda_slack(agenda, agenda->problem->constraints.count);
}

/* 1 if more of the target is worse, and else -1. */
static inline double px_agenda_sign(const px_agenda *agenda, size_t target)
{
    return agenda->targets[target].greatest ? 1 : -1;
}

/* Of a row of the targets' values: the violation; and whether one that counts is NaN. */
double px_agenda_violation(const px_agenda *agenda, const double *values);
bool px_agenda_is_undefined(const px_agenda *agenda, const double *values);

/* The first of the constraints that lack most, or PX_NONE if none lacks anything. */
size_t px_agenda_culprit(const px_agenda *agenda, const double *values);

/* Makes `scores` those of rows that start with the targets' values. */
PX_MUST_USE bool px_agenda_score(const px_agenda *agenda, const px_matrix *values,
                                 px_matrix *scores, px_error *error);

/* The criteria and any violation: their columns, and their values, whose end is returned. */
PX_MUST_USE bool px_agenda_declare(const px_agenda *agenda, px_writer *writer, px_error *error);
double *px_agenda_results(const px_agenda *agenda, const double *values, double *results);
double *px_agenda_unscore(const px_agenda *agenda, const double *score, double *results);

/* The name of a column GOAL@DETAIL, or NULL. */
const char *px_agenda_detail(const px_agenda *agenda, size_t target, const char *detail,
                             px_arena *arena);

/* Whether a column is a ranking or a witness, which says nothing once the criteria change. */
bool px_is_stale(const char *column);

/* That, or an old column that a new one stands for, without having exactly its name. */
bool px_agenda_outdates(const px_agenda *agenda, const char *column);

void px_agenda_free(px_agenda *agenda);

/* Says for how many of so many things, such as "candidate", an outcome was NaN, if for any. */
void px_report_undefined(const px_monitor *monitor, size_t undefined, size_t all,
                         const char *thing);

#endif
