/* Deb's crowding distance: how much room a row has on its front. */
#ifndef PX_MCOU_EVOLUTION_CROWDING_H
#define PX_MCOU_EVOLUTION_CROWDING_H

#include "mcou/scores.h"

/*
 * For each of the listed rows, which are one front: the gap between its two neighbours in each
 * criterion, as a share of the range, summed. The ends get infinity, and repeats of a row 0.
 */
PX_MUST_USE bool px_crowding(const px_matrix *scores, const uint32_t *rows, size_t count,
                             double *distances, px_error *error);

#endif
