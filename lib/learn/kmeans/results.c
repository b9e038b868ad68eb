/* The clusters of new rows. */
#include "learn/kmeans/learner.h"

#include "learn/kmeans/space.h"

#include <stdlib.h>

typedef struct {
    px_centring centring; /* of the centres */
    px_centres centres;
    const px_compute *compute;
    px_opencl *opencl;
    px_data known;
    px_arena arena;
} labeller;

void px_kmeans_stop(void *started)
{
    labeller *l = started;
    px_data_free(&l->known);
    px_arena_free(&l->arena);
    free(l);
}

void *px_kmeans_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                      px_error *error)
{
    static const double PRODUCTS_PER_SECOND = 3e10;
    const px_matrix *centres = &((const px_kmeans_body *)model->body)->kmeans.centres;
    const size_t size = centres->rows * centres->columns;
    const px_data data = {.rows = centres->rows,
                          .columns = centres->columns,
                          .storage = PX_DOUBLES,
                          .values = centres->values};
    labeller *l = px_allocate(sizeof *l, error);
    (void)wishes;
    if (!l)
        return NULL;
    l->compute = compute;
    l->known.columns = centres->columns;
    l->opencl = px_compute_choose(
        compute, (px_job){.core_seconds = (double)rows * (double)size / PRODUCTS_PER_SECOND});
    l->centres = px_centres_new(centres->rows, centres->columns, &l->arena);
    if (!px_centring_fit(&l->centring, &data, NULL, &model->encoding.scaling, compute->simd,
                         &l->arena, error)) {
        px_kmeans_stop(l);
        return NULL;
    }
    memcpy(l->centres.values, centres->values, size * sizeof *centres->values);
    return l;
}

bool px_kmeans_apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    labeller *l = started;
    PX_AUTO(px_kmeans_space) space = {0};
    if (!px_check_sparse_device(data->storage == PX_SPARSE, l->compute, error) ||
        !px_matrix_resize(results, data->rows, 1, error) ||
        !(data = px_known_columns(data, l->known.columns, &l->known, error)))
        return false;
    if (data->rows == 0)
        return true;
    if (!px_kmeans_space_open(&space, data, &l->centring, l->compute->simd, l->opencl, error))
        return false;
    const px_labelling found = {.labels = PX_NEW(&space.arena, uint32_t, data->rows)};
    px_centres_settle(&l->centres, &space);
    if (!px_arena_check(&space.arena, error) ||
        !px_assign(&space, &l->centres, NULL, data->rows, &found, error))
        return false;
    for (size_t row = 0; row < data->rows; row++)
        results->values[row] = found.labels[row] == PX_NO_CENTRE ? NAN : found.labels[row] + 1.0;
    return true;
}
