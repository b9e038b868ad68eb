#include "learn/kmeans/kmeans.h"

#include "base/sort.h"
#include "cluster/collective.h"
#include "learn/kmeans/lloyd.h"
#include "learn/kmeans/seeding.h"

#include <stdlib.h>

typedef struct {
    px_kmeans_space space;
    px_centring centring;
    px_centres centres;
    px_row_weights weights;
    uint32_t *labels, *order;
    double *firsts; /* each cluster's first row */
    px_arena arena;
} search;

static void search_free(search *s)
{
    px_kmeans_space_free(&s->space);
    px_arena_free(&s->arena);
}

static bool open_search(search *s, const px_dataset *dataset, px_kmeans_wish wish,
                        px_compute *compute, px_error *error)
{
    enum { USUAL_PASSES = 20 };
    static const double PRODUCTS_PER_SECOND = 3e10;
    const px_data *data = &dataset->data;
    const size_t rows = px_total_rows(data);
    if (wish.clusters > rows)
        return px_fail(error, "%zu clusters are too many for only %zu row%s; ask for fewer",
                       wish.clusters, rows, px_plural(rows));
    const double products = (double)(data->rows * data->columns) * (double)wish.clusters;
    const px_job job = {.core_seconds =
                            USUAL_PASSES * (double)wish.restarts * products / PRODUCTS_PER_SECOND};
    px_opencl *opencl = data->storage == PX_SPARSE ? NULL : px_compute_choose(compute, job);
    s->centres = px_centres_new(wish.clusters, data->columns, &s->arena);
    s->labels = PX_NEW(&s->arena, uint32_t, data->rows);
    s->order = PX_NEW(&s->arena, uint32_t, wish.clusters);
    s->firsts = PX_NEW(&s->arena, double, wish.clusters);
    return px_check_sparse_device(data->storage == PX_SPARSE, compute, error) &&
           px_weights_about_one(&s->weights, dataset->weights, data, &s->arena, error) &&
           px_centring_fit(&s->centring, data, NULL, &dataset->encoding.scaling, compute->simd,
                           &s->arena, error) &&
           px_kmeans_space_open(&s->space, data, &s->centring, compute->simd, opencl, error) &&
           px_check_distinct_rows(&s->space, &s->centres, error);
}

/* So that runs which find the same clusters number them alike. */
static bool order_clusters(search *s, const px_data *data, bool by_rows, px_error *error)
{
    const size_t count = s->centres.count;
    for (size_t c = 0; c < count; c++)
        s->firsts[c] = INFINITY;
    for (size_t row = by_rows ? data->rows : 0; row-- > 0;)
        s->firsts[s->labels[row]] = (double)(data->first_row + row);
    return px_cluster_least(data->cluster, s->firsts, count, error) &&
           px_sort_values(s->firsts, count, s->order, error);
}

static bool count_sizes(px_kmeans *kmeans, search *s, bool renumbered, px_error *error)
{
    if (renumbered) {
        memcpy(s->centres.values, kmeans->centres.values,
               s->centres.count * s->space.columns * sizeof(double));
        px_centres_settle(&s->centres, &s->space);
        if (!px_assign(&s->space, &s->centres, NULL, s->space.rows,
                       &(px_labelling){.labels = s->labels}, error))
            return false;
    }
    kmeans->sizes = px_allocate(s->centres.count * sizeof *kmeans->sizes, error);
    for (size_t row = 0; kmeans->sizes && row < s->space.rows; row++)
        kmeans->sizes[s->labels[row]]++;
    return kmeans->sizes &&
           px_cluster_add_counts(s->space.cluster, kmeans->sizes, s->centres.count, error);
}

bool px_kmeans_fit(px_kmeans *kmeans, const px_dataset *dataset, px_kmeans_wish wish,
                   px_compute *compute, px_error *error)
{
    const size_t columns = dataset->data.columns;
    const bool draws = !wish.first_centres;
    PX_AUTO(search) s = {0};
    wish.restarts = draws ? wish.restarts : 1;
    if (!open_search(&s, dataset, wish, compute, error))
        return false;
    if (!draws)
        memcpy(s.centres.values, wish.first_centres, wish.clusters * columns * sizeof(double));

    px_lloyd_end best = {.inertia = INFINITY}, end;
    for (size_t run = 0; run < wish.restarts; run++) {
        px_progress(compute->monitor, (double)run / (double)wish.restarts, "run %zu", run + 1);
        if ((draws && !px_seed_centres(&s.space, s.weights.values, px_random_stream(wish.seed, run),
                                       &s.centres, error)) ||
            !px_lloyd(&s.space, s.weights.values, wish.iterations, &s.centres, s.labels, &end,
                      error))
            return false;
        if (!(end.inertia < best.inertia))
            continue;
        best = end;
        const px_matrix found = {s.centres.values, wish.clusters, columns, 0};
        if (!order_clusters(&s, &dataset->data, draws, error) ||
            !px_matrix_gather(&kmeans->centres, &found, s.order, wish.clusters, error))
            return false;
    }
    kmeans->inertia = ldexp(best.inertia, s.weights.exponent + 2 * ilogb(s.centring.unit));
    kmeans->iterations = best.iterations;
    kmeans->converged = best.converged;
    if (!isfinite(kmeans->inertia))
        return px_fail(error, "the sum of the squared distances overflows; use larger units, or "
                              "give --scale standard");
    return count_sizes(kmeans, &s, draws, error);
}

void px_kmeans_free(px_kmeans *kmeans)
{
    px_matrix_free(&kmeans->centres);
    free(kmeans->sizes);
    *kmeans = (px_kmeans){0};
}
