/* Who mates with whom: the winners of tournaments, and their neighbours along the front. */
#ifndef PX_MCOU_EVOLUTION_MATES_H
#define PX_MCOU_EVOLUTION_MATES_H

#include "base/memory.h"
#include "base/random.h"
#include "mcou/scores.h"

typedef struct {
    const px_matrix *designs; /* at least one */
    const px_matrix *scores;  /* may be NULL; the designs then tell who is near whom */
    const double *fitness;    /* NaN is the lowest */
} px_parents;

/* The parents in a queue, in which those that trade the criteria off alike stand close. */
typedef struct {
    px_matrix designs;
    px_matrix places; /* the criteria from 0 to 1; no rows where the queue tells all */
    double *fitness;
    uint32_t *rows; /* of the parents */
    px_arena arena;
} px_mates;

PX_MUST_USE bool px_mates_line_up(px_mates *mates, const px_parents *parents, uint64_t seed,
                                  px_error *error);

/* The fitter of two drawn at random. */
size_t px_hold_tournament(const px_mates *mates, px_random *random);

/* One of about the `reach` nearest to `own`, and another than `own` if there is one. */
size_t px_find_neighbour(const px_mates *mates, size_t own, size_t reach, px_random *random);

void px_mates_free(px_mates *mates);

#endif
