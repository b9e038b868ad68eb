/* Arithmetic on a model's decimals that leaves no dust: 0.1 + 0.2 is 0.3, and 0.9 / 0.3 is 3. */
#ifndef PX_FLOW_GLPK_AMOUNT_H
#define PX_FLOW_GLPK_AMOUNT_H

#include "base/sum.h"
#include "flow/network/decimal.h"

#include <float.h>

typedef struct {
    px_sum sum;
    double doubt; /* how far it may be from the sum of the decimals that were meant */
} px_amount;

static inline void px_amount_add(px_amount *amount, double term)
{
    px_sum_add(&amount->sum, term);
    if (term != rint(term))
        amount->doubt += 2 * DBL_EPSILON * fabs(term);
}

/* The shortest decimal that (amount + term) / divisor may stand for. */
static inline double px_amount_value(px_amount amount, double term, double divisor)
{
    px_amount_add(&amount, term);
    const double value = px_sum_total(amount.sum) / divisor;
    const double doubt = amount.doubt / fabs(divisor) + DBL_EPSILON * fabs(value);
    for (int places = 0; places <= PX_MOST_PLACES && isfinite(value); places++) {
        const double decimal = px_shift(rint(px_shift(value, places)), -places);
        if (fabs(decimal - value) <= doubt)
            return decimal + 0; /* never -0 */
    }
    return value;
}

static inline double px_quotient(double dividend, double divisor)
{
    return px_amount_value((px_amount){.doubt = 0}, dividend, divisor);
}

static inline double px_difference(double minuend, double subtrahend)
{
    px_amount amount = {.doubt = 0};
    px_amount_add(&amount, minuend);
    return px_amount_value(amount, -subtrahend, 1);
}

#endif
