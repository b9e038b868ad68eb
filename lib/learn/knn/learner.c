#include "learn/knn/knn.h"

enum { USUAL_NEIGHBORS = 5 };

typedef struct {
    uint64_t neighbors; /* 0 by default */
    int distance;
    bool by_distance, no_target;
} knn_options;

static const px_option *option_table(void *settings, px_arena *arena)
{
    knn_options *o = settings;
    const px_option options[] = {
        {'k', "neighbors", "N", "how many of the nearest rows to find (default 5)",
         .count = &o->neighbors, .least = 1, .most = PX_KNN_MOST_NEIGHBORS},
        {0, "metric", NULL, "the distance between rows (default euclidean)", .choice = &o->distance,
         .choices = px_distance_words},
        {0, "weighted", NULL, "let a neighbour count as the inverse of its distance",
         .flag = &o->by_distance},
        {0, "no-target", NULL, "predict nothing: the model only finds neighbours",
         .flag = &o->no_target},
        {0}};
    return px_keep_options(options, arena);
}

static bool settle(void *settings, px_training *training, px_error *error)
{
    const knn_options *o = settings;
    px_data_choice *data = &training->data;
    data->wants_origins = true;
    if (!o->no_target)
        return true;
    const char *when = "with --no-target";
    data->targets = PX_NO_TARGET;
    return px_refuse_idle(o->by_distance, "weighted", when, error) &&
           px_refuse_idle(data->weight, "weight", when, error) &&
           px_refuse_idle(data->class_weights, "class-weight", when, error) &&
           px_refuse_idle(data->task != PX_BY_DEFAULT, "task", when, error);
}

static bool copy_rows(px_knn *knn, const px_data *data, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *all = PX_NEW(&scratch, uint32_t, data->rows);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < data->rows; row++)
        all[row] = (uint32_t)row;
    return px_data_gather(&knn->rows, data, all, data->rows, error);
}

static bool fit(void *body, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    (void)training, (void)compute;
    px_knn *knn = body;
    const knn_options *o = settings;
    const size_t rows = dataset->data.rows;
    const px_task task = dataset->encoding.task;
    if (o->neighbors > rows)
        return px_fail(error, "--neighbors: there %s only %zu row%s to learn from; ask for fewer",
                       rows == 1 ? "is" : "are", rows, px_plural(rows));
    knn->neighbors = o->neighbors > 0 ? o->neighbors : px_min(USUAL_NEIGHBORS, rows);
    knn->distance = (px_distance)o->distance;
    knn->by_distance = o->by_distance;
    knn->targets = task == PX_NO_TASK ? NULL : PX_NEW(&knn->arena, double, rows);
    knn->weights = dataset->weights ? PX_NEW(&knn->arena, double, rows) : NULL;
    const bool has_gaps = dataset->origins && dataset->origins[rows - 1] != rows - 1;
    knn->numbers = has_gaps ? PX_NEW(&knn->arena, double, rows) : NULL;
    if (!px_arena_check(&knn->arena, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        if (knn->targets)
            knn->targets[row] =
                task == PX_CLASSIFY ? dataset->labels[row] + 1.0 : dataset->outcomes.values[row];
        if (knn->weights)
            knn->weights[row] = dataset->weights[row];
        if (knn->numbers)
            knn->numbers[row] = (double)dataset->origins[row] + 1;
    }
    return copy_rows(knn, &dataset->data, error);
}

static size_t size(const px_model *model)
{
    const px_knn *knn = model->body;
    const px_data *data = &knn->rows;
    return px_value_count(data) +
           data->rows * ((size_t)(knn->targets != NULL) + (knn->weights != NULL));
}

static void describe(const px_model *model, px_text *text)
{
    const px_knn *knn = model->body;
    px_text_format(text, "%zu nearest neighbour%s by %s distance%s", knn->neighbors,
                   px_plural(knn->neighbors), knn->distance == PX_COSINE ? "cosine" : "Euclidean",
                   knn->by_distance ? ", weighted" : "");
}

static void free_body(void *body)
{
    px_knn *knn = body;
    px_data_free(&knn->rows);
    px_arena_free(&knn->arena);
}

const px_learner px_knn_learner = {.kind = "knn",
                                   .usual_scale = PX_SCALE_NONE,
                                   .usual_targets = PX_ONE_TARGET,
                                   .finds_neighbors = true,
                                   .spreading = PX_SPREADS_NOTHING,
                                   .settings_size = sizeof(knn_options),
                                   .body_size = sizeof(px_knn),
                                   .options = option_table,
                                   .settle = settle,
                                   .fit = fit,
                                   .size = size,
                                   .describe = describe,
                                   .write_options = px_knn_write_options,
                                   .write = px_knn_write,
                                   .read = px_knn_read,
                                   .name_results = px_knn_name_results,
                                   .start = px_knn_start,
                                   .apply = px_knn_apply,
                                   .stop = px_knn_stop,
                                   .free = free_body};
