/* The search among rows of many columns and few values: each column lists the rows that have it. */
#ifndef PX_COMPUTE_NEAREST_POSTINGS_H
#define PX_COMPUTE_NEAREST_POSTINGS_H

#include "base/memory.h"
#include "compute/nearest/nearest.h"

typedef struct {
    px_raw_rows rows;
    px_distance distance;
    double gain;                /* as in a px_space */
    double *points;             /* the rows' values, made of length 1 for the cosine */
    double *squares;            /* of each row's scaled length */
    struct px_posting *entries; /* by column */
} px_postings;

bool px_suits_postings(const px_raw_rows *rows, px_distance distance);

/* Fills in the rest, once the first two members are set. */
PX_MUST_USE bool px_postings_make(px_postings *postings, px_arena *arena, px_error *error);

/* Without queries, each row looks among the others. */
PX_MUST_USE bool px_postings_search(const px_postings *postings, const px_raw_rows *queries,
                                    const px_neighbors *found, px_error *error);

#endif
