/* The rows of a table that compete with each other: their text, scores and groups. */
#ifndef PX_MCOU_POOL_H
#define PX_MCOU_POOL_H

#include "compute/compute.h"
#include "mcou/criteria.h"
#include "mcou/dominance/sieve.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    const px_criteria *criteria;
    const px_columns *by; /* the columns that make groups; there may be none */
    bool front_only;      /* rows that are plainly not on the front need not be kept */

    px_table table;
    px_matrix scores;
    uint32_t *groups; /* NULL if there are none */
    px_names group_names;
    size_t offered, incomplete; /* of all rows, kept or not */

    size_t group_capacity;
    px_sieve sieve;
    px_matrix block;
} px_pool;

/* This may drop rows from `rows`. */
PX_MUST_USE bool px_pool_add(px_pool *pool, px_rows *rows, px_compute *compute, px_error *error);

void px_pool_free(px_pool *pool);

#endif
