/*
 * Ranges forget that a condition is true or false alike wherever it is used, so at its edge they
 * would mix the branches, however small the box. Enclosing each case apart remembers it.
 */
#ifndef PX_FORMULA_PROOF_CASES_H
#define PX_FORMULA_PROOF_CASES_H

#include "formula/proof/enclosure.h"

/*
 * Holds a step's values, NaN aside, over the box that was last enclosed. It spoils the forms, and
 * adds the number of cases to `spent`.
 */
px_interval px_enclose_by_cases(px_enclosure *enclosure, size_t step, uint64_t *spent);

#endif
