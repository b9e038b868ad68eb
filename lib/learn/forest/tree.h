/* A decision tree, and the way of rows through it. */
#ifndef PX_LEARN_FOREST_TREE_H
#define PX_LEARN_FOREST_TREE_H

#include "learn/data/data.h"

/*
 * A split is followed by its lower branch, for the rows whose feature is at most the threshold. A
 * leaf is a run of votes: one for each class that it holds, or one estimate.
 */
typedef struct {
    double value;    /* a threshold, the share of a class, or an estimate */
    int32_t subject; /* a split's feature; or the complement of a vote's class, or of 0 */
    uint32_t next;   /* where a split's upper branch starts, or a vote's leaf ends */
} px_decision_node;

typedef struct {
    px_decision_node *nodes;
    size_t count;
} px_decision_tree;

static inline bool px_is_vote(const px_decision_node *node)
{
    return node->subject < 0;
}

enum { PX_ROWS_PER_DESCENT = 1024 };

/* Finds the first vote of the leaf of each listed row. There are PX_ROWS_PER_DESCENT at most. */
void px_decision_tree_descend(const px_decision_tree *tree, const px_data *data,
                              const uint32_t *rows, size_t count, uint32_t *leaves);

/* How many of some rising numbers are below a bound. */
static inline size_t px_count_below(const uint32_t *numbers, size_t count, size_t bound)
{
    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += numbers[first + count / 2 - 1] < bound ? count / 2 : 0;
    return first + (count > 0 && numbers[first] < bound);
}

/* `storage` is the data's. Sparse rows have 0 in any column beyond their last. */
PX_INLINE double px_feature_of(const px_data *data, px_storage storage, size_t row, size_t feature)
{
    if (storage != PX_SPARSE)
        return px_load(data->values, storage, row * data->columns + feature);
    const px_entries entries = px_data_entries(data, row);
    const size_t at = px_count_below(entries.indices, entries.count, feature);
    return at < entries.count && entries.indices[at] == feature ? entries.values[at] : 0;
}

#endif
