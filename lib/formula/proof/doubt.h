/*
 * A second opinion on a step that seems to admit NaN. It follows only what a computer gets, so it
 * rounds to nearest: sqrt(0.3^2 - z^2) is then defined at z = 0.3. And it takes each branch of an
 * if() only where its condition leads there, as in if(a > b, sqrt(a - b), 0).
 */
#ifndef PX_FORMULA_PROOF_DOUBT_H
#define PX_FORMULA_PROOF_DOUBT_H

#include "formula/proof/range.h"
#include "formula/proof/tape.h"

typedef struct {
    px_range *computed; /* of the steps that have been reviewed */
    px_range *supposed; /* the same, under a condition */
    size_t count;
} px_doubt;

/*
 * Reviews step number `count`, and says whether it can be NaN. `known` is the first opinion, and
 * all that there is to know of a leaf.
 */
bool px_doubt_review(px_doubt *doubt, const px_tape *tape, px_range known);

#endif
