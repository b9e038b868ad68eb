/* Sums and weighted means that hardly depend on the order of their terms. */
#ifndef PX_BASE_SUM_H
#define PX_BASE_SUM_H

#include <math.h>

/* A sum, and what rounding has taken from it. */
typedef struct {
    double rounded, lost;
} px_sum;

/* Knuth's two-sum. */
static inline void px_sum_add(px_sum *sum, double term)
{
    const double total = sum->rounded + term, taken = total - sum->rounded;
    sum->lost += (sum->rounded - (total - taken)) + (term - taken);
    sum->rounded = total;
}

static inline double px_sum_total(px_sum sum)
{
    return isfinite(sum.rounded) ? sum.rounded + sum.lost : sum.rounded;
}

/* An infinity without weight counts for nothing, but a NaN always counts. */
static inline void px_sum_add_weighted(px_sum *sum, double term, double weight)
{
    px_sum_add(sum, weight > 0 || isnan(term) ? weight * term : 0);
}

/* Corrected by the remainder, so that the mean of equal terms is that term. */
static inline double px_sum_divide(px_sum sum, px_sum weight)
{
    const double mean = sum.rounded / weight.rounded;
    const double remainder =
        fma(-mean, weight.rounded, sum.rounded) + sum.lost - mean * weight.lost;
    return isfinite(remainder) ? mean + remainder / weight.rounded : mean;
}

#endif
