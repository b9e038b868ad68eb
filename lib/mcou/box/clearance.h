/*
 * Evolution would press a design against a constraint or a jump to the last bit, where the next
 * search may round the other way, and no proof can tell. So it is kept a hair's breadth away.
 */
#ifndef PX_MCOU_BOX_CLEARANCE_H
#define PX_MCOU_BOX_CLEARANCE_H

#include "mcou/box/box.h"

/* px_agenda_score(), but with a slight violation for a design that a nudge would push over. */
PX_MUST_USE bool px_score_with_clearance(px_box *box, const px_matrix *candidates,
                                         const px_verdicts *verdicts, px_matrix *scores,
                                         px_error *error);

#endif
