/*
 * One generation's new candidates, and what their fate teaches. Most are bred, by the variations
 * that have lately done best; the rest come from refiners, which work on the ends of the front. It
 * calls no exp() or log(), so that all machines agree.
 */
#ifndef PX_MCOU_EVOLUTION_BROOD_H
#define PX_MCOU_EVOLUTION_BROOD_H

#include "mcou/evolution/breed.h"
#include "mcou/evolution/refiner.h"

enum { PX_MOST_REFINERS = 3 };

typedef struct {
    px_matrix candidates; /* those that were bred, and then each refiner's */
    px_matrix learned;    /* one column of finite values */

    size_t bred;
    px_origin *origins;
    px_refiner refiners[PX_MOST_REFINERS];
    size_t refiner_count;
    px_arena arena;
} px_brood;

/*
 * Fills a zeroed brood with `count` candidates, and a copy of what the last one `learned`. If that
 * does not suit the problem, learning starts afresh. The parents must have scores.
 */
PX_MUST_USE bool px_brood_make(px_brood *brood, const px_factors *variables,
                               const px_parents *parents, const px_matrix *learned, size_t count,
                               uint64_t seed, px_error *error);

/* Updates its `learned`. The scores and flags are those of the candidates, and then the parents. */
PX_MUST_USE bool px_brood_learn(px_brood *brood, const px_matrix *scores, const bool *survives,
                                px_error *error);

void px_brood_free(px_brood *brood);

#endif
