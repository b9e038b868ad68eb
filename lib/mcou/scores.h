/*
 * Scores are what rows are judged by: a matrix with a column for each criterion, turned so that
 * less is better, and then one for the violation.
 */
#ifndef PX_MCOU_SCORES_H
#define PX_MCOU_SCORES_H

#include "base/matrix.h"

#include <math.h>

enum { PX_MOST_CRITERIA = 1000 };

static inline size_t px_criterion_count(const px_matrix *scores)
{
    return scores->columns - 1;
}

/* From best to worst: every row of one standing beats all rows of the next. */
typedef enum { PX_IS_FEASIBLE, PX_IS_INFEASIBLE, PX_IS_INCOMPLETE } px_standing;

static inline px_standing px_standing_of(const px_matrix *scores, size_t row)
{
    const double *score = px_row(scores, row);
    const size_t criteria = px_criterion_count(scores);
    for (size_t j = 0; j < criteria; j++)
        if (isnan(score[j]))
            return PX_IS_INCOMPLETE;
    return score[criteria] > 0 ? PX_IS_INFEASIBLE : PX_IS_FEASIBLE;
}

static inline bool px_same_values(const double *a, const double *b, size_t count)
{
    for (size_t j = 0; j < count; j++)
        if (a[j] != b[j])
            return false;
    return true;
}

/*
 * Makes `scaled` the criteria of the listed rows, each scaled to run from 0 to 1 over its finite
 * values, or 0 if they are all equal. Infinities land just outside.
 */
PX_MUST_USE bool px_scale_scores(const px_matrix *scores, const uint32_t *rows, size_t count,
                                 px_matrix *scaled, px_error *error);

#endif
