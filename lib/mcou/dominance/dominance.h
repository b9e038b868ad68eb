/*
 * Pareto dominance among rows of scores. A feasible row dominates another if it is no worse in
 * any criterion and better in one. It dominates all infeasible rows, of which one dominates those
 * with a greater violation. All of these dominate the rows that lack a criterion.
 */
#ifndef PX_MCOU_DOMINANCE_DOMINANCE_H
#define PX_MCOU_DOMINANCE_DOMINANCE_H

#include "compute/compute.h"
#include "mcou/scores.h"

/* Flags the feasible rows that nothing dominates. */
PX_MUST_USE bool px_find_front(const px_matrix *scores, px_compute *compute, bool *on_front,
                               px_error *error);

/* Makes `points` the criteria of those rows, in lexicographic order. It may be `scores` itself. */
PX_MUST_USE bool px_list_front(const px_matrix *scores, px_compute *compute, px_matrix *points,
                               px_error *error);

/* A row's rank is 1 more than the highest among its dominators. An incomplete row's is never 1. */
PX_MUST_USE bool px_rank(const px_matrix *scores, uint32_t *ranks, px_error *error);

PX_MUST_USE bool px_count_dominators(const px_matrix *scores, px_compute *compute, uint32_t *counts,
                                     px_error *error);

/* (1 + dominators / (rows - 1)) ^ -exponent: 1 on the front, and less below it. */
double px_fitness(uint32_t dominators, size_t rows, double exponent);

#endif
