/* Proves that outcomes are finite, so that the inner loop need not look for NaN. */
#ifndef PX_FORMULA_MAGNITUDE_H
#define PX_FORMULA_MAGNITUDE_H

#include "formula/plan.h"

/* Bounds the magnitude of what depends on the scenario, once the plan's table is filled. */
void px_bound_table(px_plan *plan);

/* True only if every target is finite for all these candidates in all scenarios. */
bool px_prove_finite(px_plan *plan, const px_matrix *candidates);

#endif
