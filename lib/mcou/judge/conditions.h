/* What candidates are tried against, and by what means. */
#ifndef PX_MCOU_JUDGE_CONDITIONS_H
#define PX_MCOU_JUDGE_CONDITIONS_H

#include "formula/problem.h"
#include "mcou/simulator/simulator.h"
#include "table/reader.h"

typedef struct {
    px_matrix scenarios; /* with no rows, the whole box of the uncertain factors' ranges */
    px_matrix weights;   /* one for each scenario; with no rows, all are 1 */
    const px_simulator_options *simulator; /* or NULL */

    /* For the box. Nothing is proved if the tolerance is 0. */
    uint64_t seed, proof_budget;
    double tolerance;
} px_conditions;

static inline bool px_is_box(const px_conditions *conditions)
{
    return conditions->scenarios.rows == 0;
}

/* Loads the scenarios, and their weights unless `weight` is NULL. */
PX_MUST_USE bool px_conditions_load(px_conditions *conditions, const px_problem *problem,
                                    const char *path, const char *weight,
                                    const px_reader_options *options, px_error *error);

/* Makes `scenarios` one row: the nominal values. */
PX_MUST_USE bool px_nominal_scenario(const px_problem *problem, px_matrix *scenarios,
                                     px_error *error);

/* Makes `weights` a column's numbers, none of which may be negative, infinite or missing. */
PX_MUST_USE bool px_read_weights(const px_rows *rows, size_t column, px_matrix *weights,
                                 px_error *error);

void px_conditions_free(px_conditions *conditions);

#endif
