/*
 * Pareto dominance among rows of scores. A feasible row dominates another if it is no worse in any
 * criterion and better in one. It dominates all infeasible rows, of which one dominates those with
 * a greater violation. All of these dominate the rows that lack a criterion.
 *
 * The rows are reduced to a cloud of distinct points (cloud.h), on which a sweep, divide and
 * conquer, or kernels/dominators.cl runs.
 */
#ifndef PX_MCOU_DOMINANCE_DOMINANCE_H
#define PX_MCOU_DOMINANCE_DOMINANCE_H

#include "compute/compute.h"
#include "mcou/scores.h"

/* Flags the feasible rows that nothing dominates. */
PX_MUST_USE bool px_find_front(const px_matrix *scores, px_compute *compute, bool *on_front,
                               px_error *error);

typedef struct {
    size_t rows;      /* on the front, repeats included */
    px_matrix points; /* their distinct criteria, in lexicographic order */
    /*
     * With three criteria, these let a sweep be repeated without searching. Take the points before
     * a point that none of them beats in the last two criteria. Its anchor is the one with the
     * greatest second criterion that is not above its own, numbered from 1; or 0 if there is none.
     */
    uint32_t *anchors;
} px_front;

/* The same rows as points. The front must be zeroed, and be freed even if this fails. */
PX_MUST_USE bool px_front_make(px_front *front, const px_matrix *scores, px_error *error);

void px_front_free(px_front *front);

/* A row's rank is 1 more than the highest among its dominators. An incomplete row's is never 1. */
PX_MUST_USE bool px_rank(const px_matrix *scores, uint32_t *ranks, px_error *error);

PX_MUST_USE bool px_count_dominators(const px_matrix *scores, px_compute *compute, uint32_t *counts,
                                     px_error *error);

/* (1 + dominators / (rows - 1)) ^ -exponent: 1 on the front, and less below it. */
double px_fitness(uint32_t dominators, size_t rows, double exponent);

#endif
