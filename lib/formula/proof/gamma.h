/* Ranges of the gamma function and its kin. */
#ifndef PX_FORMULA_PROOF_GAMMA_H
#define PX_FORMULA_PROOF_GAMMA_H

#include "formula/proof/range.h"

px_range px_gamma_range(px_interval a);
px_interval px_log_gamma_values(px_interval a);

/* The derivative of lgamma(). */
px_interval px_digamma_values(px_interval a);

#endif
