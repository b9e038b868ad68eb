/* Grows one tree after another. A tree depends on the plan and its number alone. */
#ifndef PX_LEARN_FOREST_GROWER_H
#define PX_LEARN_FOREST_GROWER_H

#include "learn/data/dataset.h"
#include "learn/forest/ranks.h"
#include "learn/forest/tree.h"

typedef struct {
    uint64_t trees;
    uint64_t depth; /* the most splits on a row's way, or 0 for any number */
    uint64_t leaf;  /* the fewest different rows in one */
    uint64_t tries; /* features drawn for each split */
} px_forest_settings;

/* What all trees share. */
typedef struct {
    const px_dataset *dataset;
    px_forest_settings settings;
    uint64_t seed;
    px_ranked_data ranks;
    /* Powers of two that bring the greatest weight, and the range of the outcomes, near 1. */
    double weight_unit, outcome_unit;
} px_forest_plan;

/* Keeps the squares of sums of weights from vanishing. */
static inline double px_plan_weight(const px_forest_plan *plan, size_t row)
{
    const double *weights = plan->dataset->weights;
    return weights ? fmax(weights[row] * plan->weight_unit, 0x1p-200) : 1;
}

typedef struct px_grower px_grower;

/* NULL if memory has run out. The plan outlives it. */
px_grower *px_grower_new(const px_forest_plan *plan);

/* What growing gives beside the tree. It lasts until the next one is grown. */
typedef struct {
    const uint32_t *draws; /* how often each row is in the tree's sample */
    const double *gains;   /* how much the splits on each feature have lowered the impurity */
} px_growth;

/* The caller frees the tree's nodes. False if memory has run out. */
PX_MUST_USE bool px_grow_tree(px_grower *grower, size_t number, px_decision_tree *tree,
                              px_growth *growth);

void px_grower_free(px_grower *grower);
PX_DEFINE_AUTO_POINTER(px_grower)

#endif
