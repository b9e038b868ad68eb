/* Kahan's sum, whose error does not grow with the number of terms. */
#ifndef PX_MCOU_QUALITY_SUM_H
#define PX_MCOU_QUALITY_SUM_H

/* Start it zeroed. The terms must be finite. */
typedef struct {
    double total, excess;
} px_sum;

static inline void px_sum_add(px_sum *sum, double term)
{
    const double corrected = term - sum->excess, total = sum->total + corrected;
    sum->excess = (total - sum->total) - corrected;
    sum->total = total;
}

#endif
