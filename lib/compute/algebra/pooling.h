/* Joins what the ranks have each made of their own rows. Every call is collective. */
#ifndef PX_COMPUTE_ALGEBRA_POOLING_H
#define PX_COMPUTE_ALGEBRA_POOLING_H

#include "base/sum.h"
#include "cluster/collective.h"

/* As px_cluster_add(), in twice the precision. */
PX_MUST_USE bool px_pool_sums(px_cluster *cluster, px_sum *sums, size_t count, px_error *error);

/* As px_cluster_add(), for a symmetric matrix, of which only half is sent. */
PX_MUST_USE bool px_pool_symmetric(px_cluster *cluster, double *matrix, size_t order,
                                   px_error *error);

/*
 * Replaces each value by the sum of those of the lower ranks, so that a running sum can go on where
 * they end. `totals`, unless it is NULL, gets the sums of all. Both are added in the ranks' order.
 */
PX_MUST_USE bool px_pool_preceding(px_cluster *cluster, double *values, size_t count,
                                   double *totals, px_error *error);

/* For each key, the rank that has the greatest; of several, the lowest. */
PX_MUST_USE bool px_pool_winners(px_cluster *cluster, const double *keys, size_t count,
                                 size_t *winners, px_error *error);

/* Each rank has the R of the QR of its rows. The first rank's becomes that of all rows. */
PX_MUST_USE bool px_pool_triangles(px_cluster *cluster, double *triangle, size_t order,
                                   px_error *error);

#endif
