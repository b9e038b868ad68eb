#include "learn/forest/tree.h"

#include <string.h>

/* All rows step down together, without a branch, so that none waits for another's loads. */
PX_INLINE void descend(const px_decision_node *nodes, px_data data, px_storage storage,
                       const uint32_t *rows, size_t count, uint32_t *places)
{
    uint32_t moving[PX_ROWS_PER_DESCENT];
    for (size_t i = 0; i < count; i++)
        moving[i] = (uint32_t)i;
    while (count > 0) {
        size_t kept = 0;
        for (size_t m = 0; m < count; m++) {
            const uint32_t i = moving[m], lower = places[i] + 1;
            const px_decision_node split = nodes[places[i]];
            const uint32_t is_above =
                px_feature_of(&data, storage, rows[i], (size_t)split.subject) > split.value;
            const uint32_t place = lower + (-is_above & (split.next - lower));
            places[i] = place;
            moving[kept] = i;
            kept += !px_is_vote(&nodes[place]);
        }
        count = kept;
    }
}

void px_decision_tree_descend(const px_decision_tree *tree, const px_data *data,
                              const uint32_t *rows, size_t count, uint32_t *leaves)
{
    memset(leaves, 0, count * sizeof *leaves);
    if (px_is_vote(tree->nodes))
        return;
    switch (data->storage) {
    case PX_BYTES: descend(tree->nodes, *data, PX_BYTES, rows, count, leaves); break;
    case PX_FLOATS: descend(tree->nodes, *data, PX_FLOATS, rows, count, leaves); break;
    case PX_DOUBLES: descend(tree->nodes, *data, PX_DOUBLES, rows, count, leaves); break;
    case PX_SPARSE: descend(tree->nodes, *data, PX_SPARSE, rows, count, leaves); break;
    }
}
