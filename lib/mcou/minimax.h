/* Judges candidates, over a set of scenarios or the whole box, into the columns that users get. */
#ifndef PX_MCOU_MINIMAX_H
#define PX_MCOU_MINIMAX_H

#include "mcou/box/certify.h"
#include "mcou/judge/finite.h"

/*
 * The columns, by the reduction. `violation` is there only if the problem has constraints.
 *   PX_EXTREMES   the criteria, violation
 *   PX_WITNESSES  those, each criterion's worst scenario, each constraint's least slack
 *   PX_OUTCOMES   candidate, scenario, the uncertain factors, the outputs, the criteria, violation
 * A proof adds bounds on the criteria, the slacks and the violation.
 *
 * Set the first group of members, which are borrowed, and zero the rest.
 */
typedef struct {
    const px_problem *problem;
    const px_conditions *conditions;
    px_reduction reduction;
    bool tells_causes; /* PX_OUTCOMES then adds each constraint's slack, and what has failed */
    px_compute *compute;
    double expected_candidates; /* as in px_finite */

    px_agenda agenda;
    px_finite finite;
    px_box box;
    bool certifies;
    px_certifier certifier;
    px_verdicts verdicts;
    px_names causes;        /* the texts of violation@cause */
    size_t candidates;      /* judged so far */
    size_t rows, undefined; /* of results so far; and those with an outcome that is NaN */
} px_minimax;

/* Fails if the problem asks for what the conditions cannot give. */
PX_MUST_USE bool px_minimax_start(px_minimax *minimax, px_error *error);

/* All that ranks other than the first do with it: see cluster/deputy.h. */
PX_MUST_USE bool px_minimax_serve(px_minimax *minimax, px_error *error);

/* Adds the columns to a writer; and their number. */
PX_MUST_USE bool px_minimax_declare(const px_minimax *minimax, px_writer *writer, px_error *error);
size_t px_minimax_width(const px_minimax *minimax);

/* Makes `results` the columns' values. For regrets, px_spread_survey() all candidates first. */
PX_MUST_USE bool px_minimax_run(px_minimax *minimax, const px_matrix *candidates,
                                px_matrix *results, px_error *error);

/* The same from the `verdicts` that the caller has made. */
PX_MUST_USE bool px_minimax_describe(px_minimax *minimax, px_matrix *results, px_error *error);

/* Over a set of scenarios: makes `scores` those of the candidates. */
PX_MUST_USE bool px_minimax_score(px_minimax *minimax, const px_matrix *candidates,
                                  px_matrix *scores, px_error *error);

/* How many candidates to run at once, so that memory stays small and progress shows. */
size_t px_minimax_batch(const px_minimax *minimax);

/* Tells of outcomes that were NaN, cases that failed, and bounds that are wide. */
void px_minimax_report(const px_minimax *minimax);

void px_minimax_free(px_minimax *minimax);

#endif
