/* The scores of new rows. */
#include "learn/pca/learner.h"

#include "learn/data/raw_rows.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const px_model *model;
    const px_compute *compute;
    px_opencl *opencl;
    double *factor; /* a column for each component, to multiply the scaled features */

    /*
     * Sparse rows are centred in the few columns whose means are far from 0, or digits would
     * cancel. The other means make a shift of the scores.
     */
    bool *is_far;
    uint32_t *far;
    size_t far_count;
    double *shifts;
    px_arena arena;
} projection;

static const px_pca *pca_of(const projection *p)
{
    return &((const px_pca_body *)p->model->body)->pca;
}

static double scaled(const projection *p, size_t column, double gap)
{
    const double *divisors = p->model->encoding.scaling.divisors;
    return divisors ? gap / divisors[column] : gap;
}

static void add_gap(const projection *p, size_t column, double gap, double *scores)
{
    const size_t count = pca_of(p)->count;
    const double value = scaled(p, column, gap);
    for (size_t c = 0; c < count; c++)
        scores[c] += value * p->factor[column * count + c];
}

void px_pca_stop(void *started)
{
    px_arena_free(&((projection *)started)->arena);
    free(started);
}

void *px_pca_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    static const double PRODUCTS_PER_SECOND = 2e10;
    const px_pca_body *body = model->body;
    const px_pca *pca = &body->pca;
    const size_t size = pca->count * pca->columns;
    const px_job job = {.core_seconds = (double)rows * (double)size / PRODUCTS_PER_SECOND};
    projection *p = px_allocate(sizeof *p, error);
    (void)wishes;
    if (!p)
        return NULL;
    p->model = model;
    p->compute = compute;
    p->opencl = px_compute_choose(compute, job);
    p->factor = PX_NEW(&p->arena, double, size);
    p->is_far = PX_NEW(&p->arena, bool, pca->columns);
    p->far = PX_NEW(&p->arena, uint32_t, pca->columns);
    p->shifts = PX_NEW(&p->arena, double, pca->count);
    if (!px_arena_check(&p->arena, error)) {
        px_pca_stop(p);
        return NULL;
    }
    for (uint32_t j = 0; j < pca->columns; j++) {
        for (size_t c = 0; c < pca->count; c++)
            p->factor[j * pca->count + c] =
                pca->components[c * pca->columns + j] / (body->whiten ? pca->deviations[c] : 1);
        p->is_far[j] = fabs(scaled(p, j, pca->means[j])) > pca->deviations[0];
        if (p->is_far[j])
            p->far[p->far_count++] = j;
        else
            add_gap(p, j, -pca->means[j], p->shifts);
    }
    return p;
}

/* A feature beyond the model's was always 0 in training, and has no loading. */
static void score_sparse(const projection *p, px_entries row, double *scores)
{
    const px_pca *pca = pca_of(p);
    memcpy(scores, p->shifts, pca->count * sizeof *scores);
    for (size_t i = 0; i < row.count && row.indices[i] < pca->columns; i++)
        if (!p->is_far[row.indices[i]])
            add_gap(p, row.indices[i], row.values[i], scores);
    for (size_t f = 0, i = 0; f < p->far_count; f++) {
        const uint32_t column = p->far[f];
        while (i < row.count && row.indices[i] < column)
            i++;
        const double value = i < row.count && row.indices[i] == column ? row.values[i] : 0;
        add_gap(p, column, value - pca->means[column], scores);
    }
}

static bool score_dense(const projection *p, const px_data *data, double *scores, px_error *error)
{
    const px_pca *pca = pca_of(p);
    const px_raw_rows raw = px_raw_rows_of(data, pca->means, p->model->encoding.scaling.divisors);
    PX_AUTO_POINTER(px_tableau) tableau =
        px_tableau_load(&raw, PX_IN_DOUBLE, p->compute->simd, p->opencl, error);
    return tableau && px_tableau_times(tableau, p->factor, pca->count, scores, error);
}

bool px_pca_apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    const projection *p = started;
    const px_pca *pca = pca_of(p);
    const bool is_sparse = data->storage == PX_SPARSE;
    if (!px_check_sparse_device(is_sparse, p->compute, error) ||
        !px_matrix_resize(results, data->rows, pca->count, error) ||
        (!is_sparse && data->rows > 0 && !score_dense(p, data, results->values, error)))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        double *scores = px_row(results, row);
        if (is_sparse)
            score_sparse(p, px_data_entries(data, row), scores);
        bool finite = true;
        for (size_t c = 0; c < pca->count; c++)
            finite &= isfinite(scores[c]) != 0;
        for (size_t c = 0; !finite && c < pca->count; c++)
            scores[c] = NAN;
    }
    return true;
}
