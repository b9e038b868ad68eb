/* How fast each operation's exact value changes with its operands. */
#ifndef PX_FORMULA_PROOF_DERIVATIVE_H
#define PX_FORMULA_PROOF_DERIVATIVE_H

#include "formula/proof/range.h"

/*
 * Between any two pairs of operands, the value changes by by_a * (change of a) + by_b * (change
 * of b), for some members of these. That holds at kinks too; at a jump they are unbounded.
 */
typedef struct {
    px_interval by_a, by_b;
} px_partials;

/*
 * For any operation but if, min and max. `values` is its range for these operands, which must be
 * bounded and free of NaN.
 */
px_partials px_partials_of(px_operation operation, px_interval a, px_interval b,
                           px_interval values);

#endif
