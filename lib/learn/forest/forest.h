/* Breiman's random forest: fitting it, and asking its trees. */
#ifndef PX_LEARN_FOREST_FOREST_H
#define PX_LEARN_FOREST_FOREST_H

#include "cluster/portion.h"
#include "compute/compute.h"
#include "learn/forest/grower.h"

enum { PX_MOST_TREES = 1 << 20 };

typedef struct {
    px_forest_settings settings;
    px_decision_tree *trees;
    size_t classes; /* 0 to regress */

    /* Only fitting finds these. */
    size_t rows;
    double *importances;
    size_t oob_rows;            /* those that some tree has not seen */
    double oob_score, oob_rmse; /* the first is the accuracy or R^2; NaN where there is none */
    bool is_pooled;             /* the trees' nodes are in the arena */
    px_arena arena;
} px_forest;

/* Fills in a zeroed forest. Every setting but the depth is at least 1. All ranks get it whole. */
PX_MUST_USE bool px_forest_fit(px_forest *forest, const px_dataset *dataset,
                               px_forest_settings settings, uint64_t seed,
                               const px_compute *compute, px_error *error);

/* For each tree, a bit for each row that was in its sample. */
typedef struct {
    uint64_t *bits;
    size_t words; /* for each tree */
} px_bags;

/* Gives each row its class or estimate, and then each class's probability if that is asked for. */
PX_MUST_USE bool px_forest_predict(const px_forest *forest, const px_data *data, bool probabilities,
                                   px_matrix *results, px_error *error);

/* For some of the training rows, by the trees that have not seen each; NaN if there are none. */
PX_MUST_USE bool px_forest_predict_unseen(const px_forest *forest, const px_data *data,
                                          px_portion rows, const px_bags *bags, px_matrix *results,
                                          px_error *error);

size_t px_forest_leaf_count(const px_forest *forest);

void px_forest_free(px_forest *forest);

#endif
