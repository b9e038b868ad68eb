/* A box of scenarios, and how to cut it. */
#ifndef PX_FORMULA_PROOF_PIECE_H
#define PX_FORMULA_PROOF_PIECE_H

#include "formula/proof/enclosure.h"

/* Each array has an entry for each factor of a tape. A side ends at values of its factor. */
typedef struct {
    size_t dimensions;
    px_factor *factors;
    px_interval *sides;
    double *centre;
} px_piece;

/* Sets the centre to a scenario near the middle. */
void px_piece_find_centre(px_piece *box);

/* Whether a side runs from one double to the next. The real numbers between cannot be parted. */
bool px_piece_has_sliver(const px_piece *box, size_t side);

/*
 * The side that does most to widen a step's form, or PX_NONE if all cuts together could gain no
 * more than `negligible`. The box must be the one that was last enclosed. A side is `rough` if
 * the form's slopes do not tell all of its effect.
 */
size_t px_piece_choose_cut(const px_piece *box, const px_enclosure *enclosure, size_t step,
                           px_factor_set rough, double negligible);

/* For a side that is neither a point nor a sliver. A real factor's halves share the cut. */
void px_piece_halve(const px_factor *factor, px_interval side, px_interval halves[2]);

#endif
