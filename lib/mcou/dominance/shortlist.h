/* Cuts a front down to what a person can choose from. Each function clears flags in `kept`. */
#ifndef PX_MCOU_DOMINANCE_SHORTLIST_H
#define PX_MCOU_DOMINANCE_SHORTLIST_H

#include "mcou/scores.h"

/*
 * Keeps, in each box of a grid, the row nearest to the box's best corner. A side is negative for
 * a criterion that is maximised, so that the grid lies on the criterion's own values.
 */
PX_MUST_USE bool px_keep_one_per_box(const px_matrix *scores, const double *sides, bool *kept,
                                     px_error *error);

/* Keeps the row whose largest weighted shortfall from the best is least; then whose sum is. */
PX_MUST_USE bool px_keep_compromise(const px_matrix *scores, const double *weights, bool *kept,
                                    px_error *error);

#endif
