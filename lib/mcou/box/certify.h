/* Adds proved bounds to the verdicts of a search. */
#ifndef PX_MCOU_BOX_CERTIFY_H
#define PX_MCOU_BOX_CERTIFY_H

#include "formula/proof/prover.h"
#include "mcou/box/box.h"

typedef struct {
    px_box *box; /* NULL until it is started */
    px_claim claim;

    size_t rows, unfinished; /* so far; and those with a bound that is wider than the tolerance */
    size_t corrected;        /* rows for which a proof has found a case worse by more than that */
    double widest;           /* of those bounds, from its value */
    size_t widest_target;
    px_pace pace;
    px_arena arena;
} px_certifier;

/* Fills in a zeroed certifier, which must be freed even if this fails. */
PX_MUST_USE bool px_certifier_start(px_certifier *certifier, px_box *box, double tolerance,
                                    uint64_t budget, px_error *error);

/* Makes the bounds, and worsens the verdicts where the proof finds a worse point. */
PX_MUST_USE bool px_certify(px_certifier *certifier, const px_matrix *candidates,
                            px_verdicts *verdicts, px_error *error);

/* Takes note of how wide certified verdicts' bounds are; and says so, if some are too wide. */
void px_note_gaps(px_certifier *certifier, const px_verdicts *verdicts);
void px_certifier_report(const px_certifier *certifier, const px_monitor *monitor);

void px_certifier_free(px_certifier *certifier);

#endif
