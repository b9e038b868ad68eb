/* A problem's worst cases over a finite set of scenarios, as the columns that users get. */
#ifndef PX_MCOU_JUDGE_MINIMAX_H
#define PX_MCOU_JUDGE_MINIMAX_H

#include "formula/evaluator.h"
#include "formula/problem.h"
#include "table/writer.h"

/*
 * The columns, by the reduction. `violation` is there only if the problem has constraints.
 *   PX_EXTREMES   the criteria, violation
 *   PX_WITNESSES  those, each criterion's worst scenario, each constraint's least slack
 *   PX_OUTCOMES   candidate, scenario, the uncertain factors, the criteria, violation
 */
typedef struct {
    const px_problem *problem;
    const px_matrix *scenarios;
    px_reduction reduction;

    px_evaluator *evaluator;
    px_matrix raw;
    size_t candidates;      /* judged so far */
    size_t rows, undefined; /* of results so far; and those with an outcome that is NaN */
    px_arena arena;
} px_minimax;

/* Set the first three members, and zero the rest. `expected_candidates` is as in px_task. */
PX_MUST_USE bool px_minimax_start(px_minimax *minimax, double expected_candidates,
                                  px_compute *compute, px_error *error);

/* Adds the columns to a writer. */
PX_MUST_USE bool px_minimax_declare(const px_minimax *minimax, px_writer *writer, px_error *error);

/* Whether an input column would mislead beside the new ones: a ranking, or an old witness. */
bool px_minimax_outdates(const px_minimax *minimax, const char *column);

/* Makes `results` the columns' values. */
PX_MUST_USE bool px_minimax_run(px_minimax *minimax, const px_matrix *candidates,
                                px_matrix *results, px_error *error);

/* How many candidates to run at once, so that memory stays small and progress shows. */
size_t px_minimax_batch(const px_minimax *minimax);

/* For PX_EXTREMES: the results as scores instead, and a row of scores as results again. */
PX_MUST_USE bool px_minimax_score(px_minimax *minimax, const px_matrix *candidates,
                                  px_matrix *scores, px_error *error);
double *px_minimax_unscore(const px_minimax *minimax, const double *score, double *results);

/* Says how many rows had an outcome that is NaN, if any. */
void px_minimax_report(const px_minimax *minimax, const px_monitor *monitor);

void px_minimax_free(px_minimax *minimax);

/* Makes `scenarios` one row: the nominal values. */
PX_MUST_USE bool px_nominal_scenario(const px_problem *problem, px_matrix *scenarios,
                                     px_error *error);

#endif
