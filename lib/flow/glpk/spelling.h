/* Models as text. GLPK's own writers are not used, as they keep only 15 digits or fewer. */
#ifndef PX_FLOW_GLPK_SPELLING_H
#define PX_FLOW_GLPK_SPELLING_H

#include "flow/glpk/labels.h"
#include "flow/glpk/mip.h"

/* `circulation` is the most that cycles of negative cost can add to an arc's flow. */
void px_spell_mathprog(px_text *text, const px_network *network, const px_labels *labels,
                       double circulation);

/*
 * These take what a network makes: a minimisation with a column, and no constant; rows that are
 * equations or have no lower bound; columns that are binary, free, fixed, or start at 0.
 */
PX_MUST_USE bool px_spell_lp(px_text *text, const px_mip *mip, px_error *error);
void px_spell_mps(px_text *text, const px_mip *mip);

#endif
