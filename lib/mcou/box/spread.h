/* The dear calls of this folder for a first rank, which shares the candidates with its deputies. */
#ifndef PX_MCOU_BOX_SPREAD_H
#define PX_MCOU_BOX_SPREAD_H

#include "mcou/box/archive.h"

/* px_archive_scan() */
PX_MUST_USE bool px_spread_scan(px_archive *archive, const px_matrix *candidates,
                                px_matrix *results, px_error *error);

/* px_box_search() */
PX_MUST_USE bool px_spread_search(px_box *box, const px_matrix *candidates, const bool *chosen,
                                  px_verdicts *verdicts, px_error *error);

/* px_certify(), and then px_note_gaps() */
PX_MUST_USE bool px_spread_proofs(px_certifier *certifier, const px_matrix *candidates,
                                  px_verdicts *verdicts, px_error *error);

/* A deputy's part, until it is dismissed. */
PX_MUST_USE bool px_box_serve(px_box *box, px_error *error);

#endif
