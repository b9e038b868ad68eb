/* Under MPI, each rank does a part of each stage of a forest, and then gets the others' parts. */
#ifndef PX_LEARN_FOREST_POOL_H
#define PX_LEARN_FOREST_POOL_H

#include "learn/forest/forest.h"

/* The columns have a rank for every row. Those of other processes come to lie in the arena. */
PX_MUST_USE bool px_pool_columns(px_cluster *cluster, px_ranked_column *columns, size_t count,
                                 size_t rows, px_arena *arena, px_error *error);

PX_MUST_USE bool px_pool_trees(px_cluster *cluster, px_forest *forest, const px_bags *bags,
                               px_error *error);

/* Returns the predictions of all rows, in the arena; or NULL. */
const double *px_pool_predictions(px_cluster *cluster, const px_matrix *own, px_arena *arena,
                                  px_error *error);

#endif
