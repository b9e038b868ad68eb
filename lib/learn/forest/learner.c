#include "learn/forest/learner.h"

#include "learn/forest/forest.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_TREES = 100, USUAL_REGRESSION_LEAF = 5 };

typedef struct {
    px_forest_settings forest;
    const char *importance_path;
} forest_options;

static const px_option *list_options(void *settings, px_arena *arena)
{
    forest_options *o = settings;
    px_forest_settings *s = &o->forest;
    const px_option options[] = {
        {0, "trees", "N", "how many to grow (default: 100)", .count = &s->trees, .least = 1,
         .most = PX_MOST_TREES},
        {0, "depth", "N", "the most splits above a leaf (default: 0, for no limit)",
         .count = &s->depth, .most = INT32_MAX},
        {0, "leaf", "N", "the fewest rows in a leaf (default: 1, or 5 to regress)",
         .count = &s->leaf, .least = 1, .most = INT32_MAX},
        {0, "try", "N", "features for each split (default: their root, or a third to regress)",
         .count = &s->tries, .least = 1, .most = INT32_MAX},
        {0, "importance", "FILE", "write the features' importances to FILE, the greatest first",
         .text = &o->importance_path},
        {0}};
    s->trees = USUAL_TREES;
    return px_keep_options(options, arena);
}

static bool settle(void *settings, px_training *training, px_error *error)
{
    (void)error;
    const forest_options *o = settings;
    training->exports[0] = (px_export){o->importance_path, px_forest_write_importance};
    return true;
}

static bool check_device(const px_compute *compute, px_error *error)
{
    return !px_insists_on_opencl(compute) ||
           px_fail_usage(error, "a forest does not run in OpenCL; give --device cpu");
}

static bool fit(void *body, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    px_forest *forest = body;
    px_forest_settings s = ((const forest_options *)settings)->forest;
    const size_t features = dataset->data.columns;
    if (s.tries > features)
        return px_fail_usage(error, "--try: %" PRIu64 " is more than the %zu feature%s", s.tries,
                             features, px_plural(features));
    if (s.tries == 0)
        s.tries = dataset->labels ? (size_t)sqrt((double)features) : px_max(1, features / 3);
    if (s.leaf == 0)
        s.leaf = dataset->labels ? 1 : USUAL_REGRESSION_LEAF;
    if (!check_device(compute, error) ||
        !px_forest_fit(forest, dataset, s, training->seed, compute, error))
        return false;
    if (px_forest_leaf_count(forest) == s.trees)
        px_tell(compute->monitor, PX_NOTE,
                "warning: no tree has a split, so every row gets the same prediction%s",
                s.leaf > 1 ? "; try a smaller --leaf" : "");
    return true;
}

static void describe(const px_model *model, px_text *text)
{
    const px_forest *forest = model->body;
    const size_t trees = forest->settings.trees, leaves = px_forest_leaf_count(forest);
    px_text_format(text, "%zu tree%s with %zu lea%s", trees, px_plural(trees), leaves,
                   leaves == 1 ? "f" : "ves");
    if (isfinite(forest->oob_score))
        px_text_format(text, "; out-of-bag %s %.4g", forest->classes > 0 ? "accuracy" : "r2",
                       forest->oob_score);
}

typedef struct {
    const px_forest *forest;
    bool probabilities;
} application;

static void *start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    (void)rows;
    application *a = check_device(compute, error) ? px_allocate(sizeof *a, error) : NULL;
    if (a)
        *a = (application){model->body, wishes.probabilities};
    return a;
}

static bool apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    const application *a = started;
    return px_forest_predict(a->forest, data, a->probabilities, results, error);
}

static void free_body(void *body)
{
    px_forest_free(body);
}

const px_learner px_forest_learner = {.kind = "forest",
                                      .usual_scale = PX_SCALE_NONE,
                                      .usual_targets = PX_ONE_TARGET,
                                      .is_native_only = true,
                                      .settings_size = sizeof(forest_options),
                                      .body_size = sizeof(px_forest),
                                      .options = list_options,
                                      .settle = settle,
                                      .fit = fit,
                                      .size = px_forest_size,
                                      .describe = describe,
                                      .write_options = px_forest_write_options,
                                      .write = px_forest_write,
                                      .read = px_forest_read,
                                      .name_results = px_name_predictions,
                                      .start = start,
                                      .apply = apply,
                                      .stop = free,
                                      .free = free_body};
