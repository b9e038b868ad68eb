/* The columns that a perceptron adds to a table. */
#include "learn/mlp/store/store.h"

#include "base/threads.h"
#include "learn/mlp/engine/engine.h"

#include <stdlib.h>

enum { VALUES_PER_THREAD = 1 << 15 };
static const double PRODUCTS_PER_SECOND = 2e10;

typedef struct {
    const px_topology *topology;
    const px_mlp_front *front;
    const float *network;
    bool probabilities;
    double *lows, *highs; /* of each feature, in its own units */

    px_mlp_engine *engine;
    px_material material;
    px_data known; /* sparse rows, without the indices that the model does not know */
    uint32_t *rows;
    float *outputs;
    size_t row_capacity, output_capacity;
    px_arena arena;
} application;

static bool find_limits(application *a, const px_scaling *scaling, px_error *error)
{
    const size_t features = a->topology->widths[0];
    a->lows = PX_NEW(&a->arena, double, features);
    a->highs = PX_NEW(&a->arena, double, features);
    if (!px_arena_check(&a->arena, error))
        return false;
    for (size_t j = 0; j < features; j++) {
        const double offset = scaling->offsets ? scaling->offsets[j] : 0;
        const double reach = PX_FARTHEST_INPUT * (scaling->divisors ? scaling->divisors[j] : 1);
        a->lows[j] = offset - reach;
        a->highs[j] = offset + reach;
    }
    return true;
}

void *px_mlp_start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    const px_mlp_body *body = model->body;
    const px_topology *topology = &body->settings.topology;
    const size_t size = px_network_size(topology);
    const size_t member = wishes.member > 0 ? wishes.member - 1 : body->front.favourite;
    application *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    *a = (application){.topology = topology,
                       .front = &body->front,
                       .network = body->front.networks + member * size,
                       .probabilities = wishes.probabilities,
                       .material.scaling = &model->encoding.scaling};
    px_opencl *opencl = px_compute_choose(
        compute, (px_job){.core_seconds = (double)rows * (double)size / PRODUCTS_PER_SECOND});
    a->engine = px_mlp_engine_new(topology, 0, opencl, compute->simd, error);
    if (a->engine && find_limits(a, a->material.scaling, error))
        return a;
    px_mlp_stop(a);
    return NULL;
}

static bool is_far(const application *a, size_t feature, double value)
{
    return (value < a->lows[feature]) | (value > a->highs[feature]);
}

PX_INLINE bool has_far_value(const application *a, const px_data *data, px_storage storage,
                             size_t row)
{
    bool far = false;
    for (size_t j = 0; j < data->columns; j++)
        far |= is_far(a, j, px_load(data->values, storage, row * data->columns + j));
    return far;
}

static bool is_far_off(const application *a, const px_data *data, size_t row)
{
    if (data->storage != PX_SPARSE)
        return data->storage == PX_BYTES    ? has_far_value(a, data, PX_BYTES, row)
               : data->storage == PX_FLOATS ? has_far_value(a, data, PX_FLOATS, row)
                                            : has_far_value(a, data, PX_DOUBLES, row);
    const px_entries entries = px_data_entries(data, row);
    bool far = false;
    for (size_t i = 0; i < entries.count; i++)
        far |= is_far(a, entries.indices[i], entries.values[i]);
    return far;
}

static void soften(const float *outputs, size_t count, float largest, double *probabilities)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += probabilities[i] = exp((double)outputs[i] - largest);
    for (size_t i = 0; i < count; i++)
        probabilities[i] /= total;
}

/* Each of these says whether all is finite. */
static bool classify(const application *a, const float *outputs, size_t count, double *results)
{
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(outputs[i]))
            return false;
        best = outputs[i] > outputs[best] ? i : best;
    }
    results[0] = (double)best;
    if (a->probabilities)
        soften(outputs, count, outputs[best], results + 1);
    return true;
}

static bool estimate(const px_mlp_front *front, const float *outputs, size_t count, double *results)
{
    for (size_t i = 0; i < count; i++) {
        results[i] = front->target_offsets[i] + front->target_scales[i] * outputs[i];
        if (!isfinite(results[i]))
            return false;
    }
    return true;
}

static void conclude(const application *a, const px_data *data, px_matrix *results)
{
    const size_t count = px_output_count(a->topology);
    const size_t values = data->rows * (data->columns + count);
#pragma omp parallel for schedule(static) if (px_part_count(values, VALUES_PER_THREAD) > 1)
    for (size_t row = 0; row < data->rows; row++) {
        const float *outputs = a->outputs + row * count;
        double *result = px_row(results, row);
        const bool sound = !is_far_off(a, data, row) &&
                           (a->topology->classifies ? classify(a, outputs, count, result)
                                                    : estimate(a->front, outputs, count, result));
        for (size_t j = 0; !sound && j < results->columns; j++)
            result[j] = NAN;
    }
}

static bool run(application *a, const px_data *data, px_error *error)
{
    if (!PX_RESERVE(a->rows, a->row_capacity, data->rows) ||
        !PX_RESERVE(a->outputs, a->output_capacity, data->rows * px_output_count(a->topology)))
        return px_fail_memory(error);
    for (size_t row = 0; row < data->rows; row++)
        a->rows[row] = (uint32_t)row;
    a->material.data = data;
    return px_mlp_load(a->engine, &a->material, error) &&
           px_mlp_run(a->engine, a->network, (px_examples){.count = data->rows, .rows = a->rows},
                      a->outputs, error);
}

bool px_mlp_apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    application *a = started;
    const size_t count = px_output_count(a->topology);
    const size_t width = !a->topology->classifies ? count : a->probabilities ? 1 + count : 1;
    const size_t features = a->topology->widths[0];
    /* A feature that was always 0 in training has taught the network nothing. */
    if (data->columns > features && !(data = px_known_columns(data, features, &a->known, error)))
        return false;
    if (!run(a, data, error) || !px_matrix_resize(results, data->rows, width, error))
        return false;
    conclude(a, data, results);
    return true;
}

void px_mlp_stop(void *started)
{
    application *a = started;
    px_mlp_engine_free(a->engine);
    px_data_free(&a->known);
    free(a->rows);
    free(a->outputs);
    px_arena_free(&a->arena);
    free(a);
}
