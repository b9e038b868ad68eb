#include "compute/algebra/pooling.h"

#include "cluster/mail.h"
#include "cluster/parcel.h"
#include "compute/algebra/lapack.h"

/* What every rank has given, one after another; or NULL. */
static const void *gather(px_cluster *cluster, const void *own, size_t size, px_arena *arena,
                          px_error *error)
{
    void *all = px_arena_take(arena, px_rank_count(cluster), size);
    return px_arena_check(arena, error) && px_cluster_gather(cluster, own, size, all, error) ? all
                                                                                             : NULL;
}

bool px_pool_sums(px_cluster *cluster, px_sum *sums, size_t count, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const px_sum *all = gather(cluster, sums, count * sizeof *sums, &scratch, error);
    if (!all)
        return false;
    memcpy(sums, all, count * sizeof *sums);
    for (size_t rank = 1; rank < px_rank_count(cluster); rank++)
        for (size_t i = 0; i < count; i++) {
            px_sum_add(&sums[i], all[rank * count + i].rounded);
            sums[i].lost += all[rank * count + i].lost;
        }
    return true;
}

static size_t triangular(size_t order)
{
    return order * (order + 1) / 2;
}

/* The lower half is packed in place. */
bool px_pool_symmetric(px_cluster *cluster, double *matrix, size_t order, px_error *error)
{
    if (!cluster)
        return true;
    for (size_t i = 0; i < order; i++)
        memmove(matrix + triangular(i), matrix + i * order, (i + 1) * sizeof *matrix);
    if (!px_cluster_add(cluster, matrix, triangular(order), error))
        return false;
    for (size_t i = order; i-- > 0;) {
        memmove(matrix + i * order, matrix + triangular(i), (i + 1) * sizeof *matrix);
        for (size_t j = i + 1; j < order; j++)
            matrix[i * order + j] = matrix[j * order + i];
    }
    return true;
}

bool px_pool_preceding(px_cluster *cluster, double *values, size_t count, double *totals,
                       px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const double *all = gather(cluster, values, count * sizeof *values, &scratch, error);
    for (size_t i = 0; all && i < count; i++) {
        double sum = 0;
        for (size_t rank = 0; rank < px_rank_count(cluster); rank++) {
            if (rank == px_own_rank(cluster))
                values[i] = sum;
            sum += all[rank * count + i];
        }
        if (totals)
            totals[i] = sum;
    }
    return all;
}

bool px_pool_winners(px_cluster *cluster, const double *keys, size_t count, size_t *winners,
                     px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const double *all = gather(cluster, keys, count * sizeof *keys, &scratch, error);
    for (size_t i = 0; all && i < count; i++) {
        winners[i] = 0;
        for (size_t rank = 1; rank < px_rank_count(cluster); rank++)
            if (all[rank * count + i] > all[winners[i] * count + i])
                winners[i] = rank;
    }
    return all;
}

static bool absorb_triangle(px_cluster *cluster, size_t from, double *triangle, size_t order,
                            px_error *error)
{
    PX_AUTO(px_letter) letter = {0};
    PX_AUTO(px_arena) scratch = {0};
    double *other = px_arena_take(&scratch, order, order * sizeof *other);
    if (!px_arena_check(&scratch, error) || !px_cluster_receive(cluster, from, &letter, error))
        return false;
    px_span body = px_text_span(&letter.body);
    return PX_UNPACK(&body, other, order * order, error) &&
           px_qr_absorb(triangle, order, other, order, error);
}

/* Up a binary tree. */
bool px_pool_triangles(px_cluster *cluster, double *triangle, size_t order, px_error *error)
{
    const size_t rank = px_own_rank(cluster), count = px_rank_count(cluster);
    const px_span own = {(const char *)triangle, order * order * sizeof *triangle};
    for (size_t gap = 1; gap < count; gap *= 2) {
        if (rank & gap)
            return px_cluster_send(cluster, rank - gap, own, error) &&
                   px_cluster_flush(cluster, error);
        if (rank + gap < count && !absorb_triangle(cluster, rank + gap, triangle, order, error))
            return false;
    }
    return true;
}
