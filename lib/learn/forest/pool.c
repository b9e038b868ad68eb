#include "learn/forest/pool.h"

#include "cluster/collective.h"
#include "cluster/parcel.h"
#include "cluster/portion.h"

#include <stdlib.h>

static size_t bytes_of_column(const px_ranked_column *column)
{
    const size_t width = column->levels <= PX_NARROW_LEVELS ? 1 : sizeof(uint32_t);
    return column->count * width;
}

/* Columns are used where they arrive, and so must stay aligned. */
static size_t padding_after(size_t bytes)
{
    return -bytes % sizeof(uint32_t);
}

static bool unpack_column(px_span *rest, px_ranked_column *column, px_error *error)
{
    px_span ranks;
    if (!PX_UNPACK(rest, &column->levels, 1, error))
        return false;
    const size_t bytes = bytes_of_column(column);
    if (!px_unpack_in_place(rest, bytes + padding_after(bytes), 1, &ranks, error))
        return false;
    column->ranks = (void *)ranks.bytes;
    return true;
}

bool px_pool_columns(px_cluster *cluster, px_ranked_column *columns, size_t count, size_t rows,
                     px_arena *arena, px_error *error)
{
    static const char PADDING[sizeof(uint32_t)];
    const px_portion own = px_own_portion(cluster, count);
    PX_AUTO(px_text) parcel = {0};
    for (const px_ranked_column *c = columns + own.first; c < columns + own.end; c++) {
        PX_PACK(&parcel, &c->levels, 1);
        px_pack(&parcel, c->ranks, bytes_of_column(c), 1);
        px_pack(&parcel, PADDING, padding_after(bytes_of_column(c)), 1);
    }
    const px_span *parcels = px_cluster_gather_texts(cluster, &parcel, arena, error);
    for (size_t rank = 0, j = 0; parcels && rank < px_rank_count(cluster); rank++) {
        for (px_span rest = parcels[rank]; rest.length > 0 && j < count; j++) {
            columns[j].count = (uint32_t)rows;
            if (!unpack_column(&rest, &columns[j], error))
                return false;
        }
    }
    return parcels;
}

static bool unpack_tree(px_span *rest, px_decision_tree *tree, uint64_t *bag, size_t words,
                        px_error *error)
{
    px_span nodes;
    if (!PX_UNPACK(rest, bag, words, error) || !PX_UNPACK(rest, &tree->count, 1, error) ||
        !px_unpack_in_place(rest, tree->count, sizeof *tree->nodes, &nodes, error))
        return false;
    tree->nodes = (px_decision_node *)nodes.bytes;
    return true;
}

bool px_pool_trees(px_cluster *cluster, px_forest *forest, const px_bags *bags, px_error *error)
{
    if (!cluster)
        return true;
    const size_t count = forest->settings.trees;
    const px_portion own = px_own_portion(cluster, count);
    PX_AUTO(px_text) parcel = {0};
    for (size_t i = own.first; i < own.end; i++) {
        px_decision_tree *tree = &forest->trees[i];
        PX_PACK(&parcel, bags->bits + i * bags->words, bags->words);
        PX_PACK(&parcel, &tree->count, 1);
        PX_PACK(&parcel, tree->nodes, tree->count);
        free(tree->nodes);
    }
    forest->is_pooled = true;
    const px_span *parcels = px_cluster_gather_texts(cluster, &parcel, &forest->arena, error);
    for (size_t rank = 0, i = 0; parcels && rank < px_rank_count(cluster); rank++)
        for (px_span rest = parcels[rank]; rest.length > 0 && i < count; i++)
            if (!unpack_tree(&rest, &forest->trees[i], bags->bits + i * bags->words, bags->words,
                             error))
                return false;
    return parcels;
}

const double *px_pool_predictions(px_cluster *cluster, const px_matrix *own, px_arena *arena,
                                  px_error *error)
{
    if (!cluster)
        return own->values;
    const px_span bytes = {(const char *)own->values, own->rows * sizeof *own->values};
    const px_span *all = px_cluster_gather_spans(cluster, bytes, arena, error);
    return all ? (const double *)all->bytes : NULL;
}
