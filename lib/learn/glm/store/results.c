/* The columns that a linear model adds to a table. */
#include "learn/glm/store/store.h"

#include "learn/data/raw_rows.h"

#include <stdlib.h>

static const double PRODUCTS_PER_SECOND = 1e10;

typedef struct {
    const px_glm *glm;
    size_t classes;
    bool probabilities;
    const px_compute *compute;
    px_opencl *opencl;
    px_matrix scores;
} application;

void *px_glm_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    const px_glm *glm = &((const px_glm_body *)model->body)->glm;
    const double products = (double)rows * (double)(glm->features * glm->width);
    application *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    *a = (application){.glm = glm,
                       .classes = model->encoding.classes.count,
                       .probabilities = wishes.probabilities,
                       .compute = compute};
    if (model->encoding.input_names.count > 0 || compute->choice == PX_DEVICE_OPENCL)
        a->opencl =
            px_compute_choose(compute, (px_job){.core_seconds = products / PRODUCTS_PER_SECOND});
    return a;
}

static bool score_dense(application *a, const px_data *data, px_error *error)
{
    const px_glm *glm = a->glm;
    const px_raw_rows raw = px_raw_rows_of(data, glm->centre, NULL);
    PX_AUTO_POINTER(px_tableau)
    tableau = px_tableau_load(&raw, PX_IN_DOUBLE, a->compute->simd, a->opencl, error);
    if (!tableau ||
        !px_tableau_times(tableau, glm->coefficients, glm->width, a->scores.values, error))
        return false;
    for (size_t row = 0; row < data->rows; row++)
        for (size_t k = 0; k < glm->width; k++)
            px_row(&a->scores, row)[k] += glm->levels[k];
    return true;
}

/* A feature beyond the model's was always 0 in training, and has taught it nothing. */
static void score_sparse(const px_glm *glm, px_entries row, double *scores)
{
    memcpy(scores, glm->intercepts, glm->width * sizeof *scores);
    for (size_t i = 0; i < row.count && row.indices[i] < glm->features; i++)
        for (size_t k = 0; k < glm->width; k++)
            scores[k] += row.values[i] * glm->coefficients[row.indices[i] * glm->width + k];
}

/* A tie goes to the earlier class. */
static void classify(const application *a, const double *scores, double *result)
{
    double both[2] = {0, 0}, total = 0;
    if (a->classes == 2) {
        both[a->glm->positive] = *scores;
        scores = both;
    }
    size_t best = 0;
    for (size_t k = 1; k < a->classes; k++)
        best = scores[k] > scores[best] ? k : best;
    *result++ = (double)best;
    for (size_t k = 0; a->probabilities && k < a->classes; k++)
        total += result[k] = exp(scores[k] - scores[best]);
    for (size_t k = 0; a->probabilities && k < a->classes; k++)
        result[k] /= total;
}

bool px_glm_apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    application *a = started;
    const size_t width = a->glm->width;
    const bool is_sparse = data->storage == PX_SPARSE;
    if (!px_check_sparse_device(is_sparse, a->compute, error) ||
        !px_matrix_resize(&a->scores, data->rows, width, error) ||
        !px_matrix_resize(results, data->rows, 1 + (a->probabilities ? a->classes : 0), error) ||
        (!is_sparse && data->rows > 0 && !score_dense(a, data, error)))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        double *scores = px_row(&a->scores, row), *result = px_row(results, row);
        if (is_sparse)
            score_sparse(a->glm, px_data_entries(data, row), scores);
        bool is_finite = true;
        for (size_t k = 0; k < width; k++)
            is_finite &= isfinite(scores[k]) != 0;
        if (!is_finite)
            for (size_t k = 0; k < results->columns; k++)
                result[k] = NAN;
        else if (a->classes > 0)
            classify(a, scores, result);
        else
            *result = *scores;
    }
    return true;
}

void px_glm_stop(void *started)
{
    application *a = started;
    px_matrix_free(&a->scores);
    free(a);
}
