/* The outcomes of a problem whose formulas need a simulator's outputs. */
#ifndef PX_MCOU_JUDGE_CASES_H
#define PX_MCOU_JUDGE_CASES_H

#include "formula/pointwise.h"
#include "mcou/judge/agenda.h"
#include "mcou/judge/conditions.h"

typedef struct {
    const px_matrix *scenarios;
    px_simulation simulation;
    px_simulator *simulator;
    px_pointwise *before, *after; /* compute the simulator's inputs, and the targets */
    px_matrix points, inputs;
    px_matrix outputs;        /* of the last run */
    size_t failures_in_a_row; /* the latest cases, if they have no outputs at all */
    px_arena arena;
} px_cases;

/* Fills in zeroed cases, which borrow the rest and must be freed even if this fails. */
PX_MUST_USE bool px_cases_start(px_cases *cases, const px_agenda *agenda,
                                const px_conditions *conditions, px_compute *compute,
                                px_error *error);

/* Makes `outcomes` the targets' values, in a row for each candidate and scenario. */
PX_MUST_USE bool px_cases_run(px_cases *cases, const px_matrix *candidates, px_matrix *outcomes,
                              px_error *error);

void px_cases_free(px_cases *cases);

#endif
