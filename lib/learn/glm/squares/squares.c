#include "learn/glm/squares/squares.h"

#include "compute/algebra/lapack.h"
#include "compute/algebra/pooling.h"

enum { QR_BLOCK = 512 }; /* rows */

bool px_glm_need_gram(px_glm_squares *s, px_error *error)
{
    const px_glm_design *d = s->design;
    if (s->gram)
        return true;
    PX_AUTO(px_arena) scratch = {0};
    double *weighted = PX_NEW(&scratch, double, d->rows);
    double *gram = px_arena_take(&s->arena, d->order, d->order * sizeof *gram);
    s->moments = PX_NEW(&s->arena, double, d->order);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&s->arena, error))
        return false;
    for (size_t i = 0; i < d->rows; i++)
        s->moments[d->features] += weighted[i] = d->shares[i] * d->targets[i];
    if (!px_glm_gram(d, NULL, d->rows, d->shares, PX_IN_DOUBLE, gram, error) ||
        !px_tableau_transposed_times(d->tableau, weighted, 1, s->moments, error) ||
        !px_pool_symmetric(d->cluster, gram, d->order, error) ||
        !px_cluster_add(d->cluster, s->moments, d->order, error))
        return false;
    s->gram = gram;
    return true;
}

bool px_glm_need_triangle(px_glm_squares *s, px_error *error)
{
    const px_glm_design *d = s->design;
    if (s->triangle)
        return true;
    PX_AUTO(px_arena) scratch = {0};
    double *block = px_arena_take(&scratch, QR_BLOCK, d->order * sizeof *block);
    double *triangle = px_arena_take(&s->arena, d->order, d->order * sizeof *triangle);
    if (!px_arena_check(&scratch, error) || !px_arena_check(&s->arena, error))
        return false;
    for (size_t first = 0; first < d->rows; first += QR_BLOCK) {
        const size_t count = px_min(QR_BLOCK, d->rows - first);
        for (size_t i = 0; i < count; i++) {
            double *row = block + i * d->order;
            const double root = sqrt(d->shares[first + i]);
            px_expand_rows(&d->raw, first + i, 1, row);
            row[d->features] = 1;
            for (size_t j = 0; j < d->order; j++)
                row[j] *= root;
        }
        if (!px_qr_absorb(triangle, d->order, block, count, error))
            return false;
        px_progress(d->compute->monitor, (double)(first + count) / (double)d->rows, "factoring");
    }
    if (!px_pool_triangles(d->cluster, triangle, d->order, error))
        return false;
    s->triangle = triangle;
    return true;
}

void px_glm_squares_free(px_glm_squares *s)
{
    px_arena_free(&s->arena);
}
