/* Judges candidates over a finite set of scenarios. */
#ifndef PX_MCOU_JUDGE_FINITE_H
#define PX_MCOU_JUDGE_FINITE_H

#include "cluster/errand.h"
#include "mcou/judge/cases.h"

/* Set the first four members, which are borrowed, and zero the rest. */
typedef struct {
    const px_agenda *agenda;
    const px_conditions *conditions;
    px_compute *compute;
    double expected_candidates; /* on all ranks and in all calls, or 0 if unknown; it may change */

    px_evaluator *evaluators[PX_OUTCOMES + 1]; /* made when they are first needed */
    px_cases cases;
    px_matrix outcomes;
    px_matrix best;  /* for regrets: each criterion's least loss in each scenario */
    size_t feasible; /* of the candidates that those are the best of */
    px_pace pace;
} px_finite;

/* The reduction is the one that px_finite_batch() may be asked about. */
PX_MUST_USE bool px_finite_start(px_finite *finite, px_reduction reduction, px_error *error);

/* px_evaluate(), but by each target's measure, and with the simulator if there is one. */
PX_MUST_USE bool px_finite_judge(px_finite *finite, px_reduction reduction,
                                 const px_matrix *candidates, px_matrix *results, px_error *error);

/* Regrets are measured against the feasible candidates that have been shown to this. */
PX_MUST_USE bool px_finite_survey(px_finite *finite, const px_matrix *candidates, px_error *error);

/* How many candidates to judge at once, so that memory stays small and progress shows. */
size_t px_finite_batch(const px_finite *finite, px_reduction reduction);

void px_finite_free(px_finite *finite);

#endif
