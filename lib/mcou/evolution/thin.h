/* Thins a front to a given size while keeping it well spread. */
#ifndef PX_MCOU_EVOLUTION_THIN_H
#define PX_MCOU_EVOLUTION_THIN_H

#include "mcou/scores.h"

/*
 * Sets kept[row] for `wanted` of the listed rows, and clears it for the rest. Repeats of a row
 * leave first. Then the row with the least hypervolume of its own leaves, one at a time, and each
 * criterion's best row last. With two criteria the choice is then improved as chain.h says; beyond
 * three, the box of boxes.h stands in for a row's hypervolume.
 */
PX_MUST_USE bool px_thin(const px_matrix *scores, const uint32_t *rows, size_t count, size_t wanted,
                         bool *kept, px_error *error);

#endif
