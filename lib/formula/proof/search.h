/* Branch and bound for one target, one candidate after another. A thread has its own. */
#ifndef PX_FORMULA_PROOF_SEARCH_H
#define PX_FORMULA_PROOF_SEARCH_H

#include "formula/proof/prover.h"

typedef struct px_proof_search px_proof_search;

px_proof_search *px_proof_search_new(const px_claim *claim, px_target target, px_error *error);

/* As px_prove(), for one entry of each matrix. */
PX_MUST_USE bool px_proof_search_run(px_proof_search *search, const double *candidate,
                                     double *value, double *place, double *bound, px_error *error);

void px_proof_search_free(px_proof_search *search);
PX_DEFINE_AUTO_POINTER(px_proof_search)

#endif
