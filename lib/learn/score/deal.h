/* Deals rows at random into parts: for training and testing, or into folds. */
#ifndef PX_LEARN_SCORE_DEAL_H
#define PX_LEARN_SCORE_DEAL_H

#include "base/random.h"
#include "learn/score/buckets.h"

void px_shuffle(uint32_t *items, size_t count, px_random *random);

/* The deal depends on nothing else. Every stratum and group must have a row. */
typedef struct {
    size_t rows;
    px_keys strata; /* each is shared out as the whole is; {NULL, 1} for none */
    px_keys groups; /* each stays together; {NULL, 0} for none */
    uint64_t seed;
} px_deck;

/*
 * Makes `hands` the part of each row. The shares sum to 1, and no part stays empty if there are
 * enough rows or groups. Without groups, two parts or equal parts are within a row of their
 * shares, in all and in each stratum.
 */
PX_MUST_USE bool px_deal(const px_deck *deck, const double *shares, size_t parts, uint32_t *hands,
                         px_error *error);

/*
 * Gives part 0 `count` rows of each stratum, or all that it has, and part 1 the rest. It ignores
 * groups. A greater count adds rows to those of a lesser.
 */
PX_MUST_USE bool px_deal_each(const px_deck *deck, size_t count, uint32_t *hands, px_error *error);

#endif
