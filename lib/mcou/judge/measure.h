/* Turns one candidate's outcomes into one number. */
#ifndef PX_MCOU_JUDGE_MEASURE_H
#define PX_MCOU_JUDGE_MEASURE_H

#include "formula/problem.h"

#include <math.h>

typedef struct {
    double loss; /* the outcome, turned so that more is worse */
    double weight;
    uint32_t scenario;
} px_outcome;

/* NaN is the worst of all. */
static inline bool px_is_worse(double loss, double than)
{
    return !(loss <= than) && !isnan(than);
}

/*
 * The measure's value, and as its scenario the quantile's own or else the first worst. A regret is
 * the worst of losses that are gaps already. Some weight must be positive; the order is changed.
 */
px_outcome px_measure_outcomes(px_measure measure, px_outcome *outcomes, size_t count);

/* How far a loss lies behind the best one. Equal infinities are level. */
static inline double px_regret(double loss, double best)
{
    return loss == best ? 0 : loss - best;
}

static inline bool px_refuse_regret(px_error *error)
{
    return px_fail_infeasible(error, "no candidate is feasible, so a regret has no best to lie "
                                     "behind; see their violations with another measure");
}

#endif
