/*
 * The upper level of a search over the box. Offspring are judged against an archive of worst
 * scenarios. Those that may survive are then searched, and what is worse than the archive knew
 * joins it. A target for which searching finds nothing new is searched ever more seldom.
 */
#ifndef PX_MCOU_BOX_ARCHIVE_H
#define PX_MCOU_BOX_ARCHIVE_H

#include "mcou/box/certify.h"
#include "mcou/evolution/evolve.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    px_box *box;
    px_evolution *evolution;

    /* A checkpoint keeps these three. */
    px_matrix scenarios;
    px_matrix last_used; /* the generation in which each scenario was last somebody's worst */
    px_matrix schedule;  /* for each target, and the prober: how long it rests, and until when */

    px_certifier prober; /* if it is started, it looks for what the search has missed */
    px_evaluator *evaluator;
    px_pace pace;
    bool has_grown;
} px_archive;

/* Starts from the nominal scenario, or checks what has been restored. */
PX_MUST_USE bool px_archive_start(px_archive *archive, px_error *error);

/* The evolution's objective. */
PX_MUST_USE bool px_archive_score(px_archive *archive, const px_matrix *candidates,
                                  px_matrix *scores, px_error *error);

/* After a generation: judges the survivors again, if the archive has grown. */
PX_MUST_USE bool px_archive_review(px_archive *archive, px_error *error);

/* px_evaluate() over the archive's scenarios, with witnesses. It needs only those and the box. */
PX_MUST_USE bool px_archive_scan(px_archive *archive, const px_matrix *candidates,
                                 px_matrix *results, px_error *error);

/* Makes the verdicts those over the archive's scenarios. */
PX_MUST_USE bool px_archive_judge(px_archive *archive, const px_matrix *candidates,
                                  px_verdicts *verdicts, px_error *error);

void px_archive_free(px_archive *archive);

#endif
