/* What each operation of the language can give, for operands that lie in ranges. */
#ifndef PX_FORMULA_PROOF_RANGE_H
#define PX_FORMULA_PROOF_RANGE_H

#include "formula/operation.h"
#include "formula/proof/interval.h"

/* The interval holds every value but NaN. If there is no other value, it is arbitrary. */
typedef struct {
    px_interval values;
    bool may_be_nan;
} px_range;

/* a * a, which is never negative. To the prover it is an operation of one operand. */
#define PX_SQUARE PX_OPERATION_COUNT

static inline bool px_may_be_false(px_range condition)
{
    return px_holds_zero(condition.values);
}

static inline bool px_may_be_true(px_range condition)
{
    return px_largest_size(condition.values) > 0;
}

/* Operands beyond the operation's own are ignored, but must be there. */
px_range px_range_apply(px_operation operation, const px_range *a, const px_range *b,
                        const px_range *c, px_rounding rounding);

#endif
