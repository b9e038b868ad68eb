/* The calls of finite.h for a first rank, which shares the candidates with its deputies. */
#ifndef PX_MCOU_JUDGE_SPREAD_H
#define PX_MCOU_JUDGE_SPREAD_H

#include "mcou/judge/finite.h"

PX_MUST_USE bool px_spread_judging(px_finite *finite, px_reduction reduction,
                                   const px_matrix *candidates, px_matrix *results,
                                   px_error *error);

/* Each rank surveys its own share, so what they have seen must be pooled before any is judged. */
PX_MUST_USE bool px_spread_survey(px_finite *finite, const px_matrix *candidates, px_error *error);
PX_MUST_USE bool px_pool_surveys(px_finite *finite, px_error *error);

/* A deputy's part, until it is dismissed. */
PX_MUST_USE bool px_finite_serve(px_finite *finite, px_error *error);

#endif
