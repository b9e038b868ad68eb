/* The columns that the nearest neighbours add to a table. */
#include "learn/knn/knn.h"

#include "learn/data/raw_rows.h"
#include "learn/knn/vote.h"
#include "table/number.h"

#include <stdlib.h>

enum { NEIGHBORS_AT_ONCE = 1 << 20 };

/* A model without a target has nothing else to say. */
static bool lists_neighbors(const px_model *model, px_wishes wishes)
{
    return wishes.neighbors || model->encoding.task == PX_NO_TASK;
}

bool px_knn_name_results(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error)
{
    const px_knn *knn = model->body;
    if (!px_name_predictions(model, wishes, columns, error))
        return false;
    for (size_t i = 1; lists_neighbors(model, wishes) && i <= knn->neighbors; i++)
        if (!px_name_result(columns, "neighbor", px_numeral_of((double)i).text, error) ||
            !px_name_result(columns, "distance", px_numeral_of((double)i).text, error))
            return false;
    return true;
}

typedef struct {
    const px_knn *knn;
    const px_names *classes;
    size_t shares, listed; /* how many probabilities, and how many neighbours, a result has */
    px_nearest *nearest;
    size_t step; /* the queries that `found` has room for */
    px_neighbors found;
    long double *tally;
    px_arena arena;
} application;

void *px_knn_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    const px_knn *knn = model->body;
    const px_encoding *encoding = &model->encoding;
    const size_t count = knn->neighbors, step = NEIGHBORS_AT_ONCE / count;
    application *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    *a = (application){.knn = knn,
                       .classes = &encoding->classes,
                       .shares = wishes.probabilities ? encoding->classes.count : 0,
                       .listed = lists_neighbors(model, wishes) ? count : 0,
                       .step = step,
                       .found.count = count};
    a->found.rows = PX_NEW(&a->arena, uint32_t, NEIGHBORS_AT_ONCE);
    a->found.distances = PX_NEW(&a->arena, double, NEIGHBORS_AT_ONCE);
    a->tally = PX_NEW(&a->arena, long double, encoding->classes.count);
    const px_raw_rows known =
        px_raw_rows_of(&knn->rows, encoding->scaling.offsets, encoding->scaling.divisors);
    if (px_arena_check(&a->arena, error) &&
        (a->nearest = px_nearest_new(&known, knn->distance, rows, compute, error)))
        return a;
    px_knn_stop(a);
    return NULL;
}

static void conclude(const application *a, size_t query, double *results, size_t width)
{
    const px_knn *knn = a->knn;
    const size_t count = a->found.count;
    const px_neighbors found = {count, a->found.rows + query * count,
                                a->found.distances + query * count};
    if (isnan(found.distances[0])) {
        for (size_t j = 0; j < width; j++)
            results[j] = NAN;
        return;
    }
    if (a->classes->count > 0)
        results[0] =
            (double)px_knn_vote(knn, a->classes, &found, a->tally, a->shares ? results + 1 : NULL);
    else if (knn->targets)
        results[0] = px_knn_estimate(knn, &found);
    double *pairs = results + width - 2 * a->listed;
    for (size_t i = 0; i < a->listed; i++) {
        pairs[2 * i] = knn->numbers ? knn->numbers[found.rows[i]] : found.rows[i] + 1.0;
        pairs[2 * i + 1] = found.distances[i];
    }
}

bool px_knn_apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    const application *a = started;
    const size_t width = (a->knn->targets != NULL) + a->shares + 2 * a->listed;
    if (!px_matrix_resize(results, data->rows, width, error))
        return false;
    for (size_t first = 0; first < data->rows; first += a->step) {
        const px_raw_rows queries =
            px_raw_slice_of(data, first, px_min(a->step, data->rows - first));
        if (!px_nearest_find(a->nearest, &queries, &a->found, error))
            return false;
        for (size_t i = 0; i < queries.rows; i++)
            conclude(a, i, px_row(results, first + i), width);
    }
    return true;
}

void px_knn_stop(void *started)
{
    application *a = started;
    px_nearest_free(a->nearest);
    px_arena_free(&a->arena);
    free(a);
}
