/* Discards, in one pass, most of the rows that cannot be on the front. */
#ifndef PX_MCOU_DOMINANCE_SIEVE_H
#define PX_MCOU_DOMINANCE_SIEVE_H

#include "mcou/scores.h"

/* A few strong rows among those seen so far, the most useful first. Start it zeroed. */
typedef struct {
    px_matrix champions;
    size_t tried, caught; /* in the present trial */
    size_t rest, resting; /* rows that pass unseen after a trial that failed; and those left */
} px_sieve;

/* Flags the rows that are feasible, and that no champion has been seen to dominate. */
PX_MUST_USE bool px_sieve_apply(px_sieve *sieve, const px_matrix *scores, bool *passed,
                                px_error *error);

void px_sieve_free(px_sieve *sieve);

#endif
