/* Proves how bad an outcome can be anywhere in the box of the uncertain factors. */
#ifndef PX_FORMULA_PROOF_PROVER_H
#define PX_FORMULA_PROOF_PROVER_H

#include "formula/evaluator.h"
#include "formula/factor.h"

/* Most proofs need a few hundred boxes at most. A small formula takes about a microsecond each. */
enum { PX_PROOF_BUDGET = 250000 };

/* No target depends on an output, and every factor has a range. */
typedef struct {
    const px_graph *graph;
    const px_target *targets;
    size_t target_count;
    const px_factors *uncertain;
    double tolerance; /* a proof ends at |bound - value| <= tolerance * max(1, |value|) */
    uint64_t budget;  /* of boxes, for one target of one candidate */
} px_claim;

/*
 * Each matrix has a row for each candidate. `values` has the worst known outcome of each target,
 * and `places` the scenario of each in turn; both are corrected where a worse point is found.
 * `bounds` is made so that no point of the box is worse, even if the budget runs out. It is NaN
 * where the value is, and infinite where an outcome that is NaN cannot be ruled out. A bound can
 * also stay wide with budget to spare, where rounding decides a jump or hides a pole.
 */
PX_MUST_USE bool px_prove(const px_claim *claim, const px_matrix *candidates, px_matrix *values,
                          px_matrix *places, px_matrix *bounds, px_error *error);

#endif
