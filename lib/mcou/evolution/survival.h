/* Which rows live on into the next generation. */
#ifndef PX_MCOU_EVOLUTION_SURVIVAL_H
#define PX_MCOU_EVOLUTION_SURVIVAL_H

#include "mcou/scores.h"

/*
 * Flags `wanted` rows, or all if there are fewer: whole fronts by the ranks of px_rank(), and then
 * what px_thin() leaves of the next. Among infeasible rows of one rank, the earlier ones stay.
 */
PX_MUST_USE bool px_survive(const px_matrix *scores, const uint32_t *ranks, size_t wanted,
                            bool *survives, px_error *error);

#endif
