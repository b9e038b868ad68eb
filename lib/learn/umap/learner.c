#include "learn/umap/learner.h"

#include "learn/model_reader.h"
#include "learn/umap/umap.h"

#include <stdlib.h>

static const px_option *list_options(void *settings, px_arena *arena)
{
    px_umap_settings *s = settings;
    const px_option options[] = {
        {'k', "components", "N", "the map's dimensions (default: 2)", .count = &s->components,
         .least = 1, .most = PX_MOST_AXES},
        {0, "neighbors", "N", "the rows in a neighbourhood (default: 15)", .count = &s->neighbors,
         .least = 2, .most = PX_MOST_UMAP_NEIGHBORS},
        {0, "min-dist", "D", "how tightly points may pack, from 0 to 1 (default: 0.1)",
         .nonnegative = &s->min_dist},
        {0, "metric", NULL, "the distance between rows (default: euclidean)", .choice = &s->metric,
         .choices = px_distance_words},
        {0, "epochs", "N", "rounds of the layout (default: 500, or 200 above 10000 rows)",
         .count = &s->epochs, .least = 1, .most = INT32_MAX},
        {0, "sample", "N", "the most rows to fit, drawn at random (default: 100000)",
         .count = &s->sample, .least = 2, .most = INT32_MAX},
        {0}};
    *s = (px_umap_settings){.components = 2, .neighbors = 15, .min_dist = 0.1, .sample = 100000};
    return px_keep_options(options, arena);
}

static bool settle(void *settings, px_training *training, px_error *error)
{
    (void)training;
    const px_umap_settings *s = settings;
    return s->min_dist <= 1 || px_fail_usage(error, "--min-dist: %g is more than 1", s->min_dist);
}

static bool fit(void *body, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    return px_umap_fit(body, &dataset->data, &dataset->encoding.scaling,
                       *(const px_umap_settings *)settings, training->seed, compute, error);
}

static void describe(const px_model *model, px_text *text)
{
    const px_umap *umap = model->body;
    px_text_format(text, "a map of %zu distinct rows in %zu dimension%s, with %zu neighbours",
                   umap->map.points, umap->map.axes, px_plural(umap->map.axes),
                   (size_t)umap->settings.neighbors);
}

static void write_options(const px_model *model, px_model_writer *writer)
{
    const px_umap_settings *s = &((const px_umap *)model->body)->settings;
    px_put_number(writer, "option", "components", (double)s->components);
    px_put_number(writer, "option", "neighbors", (double)s->neighbors);
    px_put_number(writer, "option", "min-dist", s->min_dist);
    px_put_text(writer, "option", "metric", px_distance_words[s->metric]);
    px_put_number(writer, "option", "epochs", (double)s->epochs);
    px_put_number(writer, "option", "sample", (double)s->sample);
}

static void write_map(const px_model *model, px_model_writer *writer)
{
    const px_umap *umap = model->body;
    px_put_number(writer, "fit", "a", umap->curve.a);
    px_put_number(writer, "fit", "b", umap->curve.b);
    for (size_t axis = 0; axis < umap->map.axes; axis++)
        px_put_floats(writer, "axis", px_numeral_of((double)axis + 1).text,
                      px_map_axis(&umap->map, axis), umap->map.points);
    px_put_data(writer, "sample", &umap->rows);
}

static bool read_options(px_model *model, const px_model_file *file, px_error *error)
{
    const px_section section = px_model_section(file, "option");
    px_umap *umap = model->body;
    const size_t most = px_min(PX_MOST_UMAP_NEIGHBORS, umap->rows.rows);
    size_t components, neighbors;
    if (!px_get_count(&section, "components", PX_MOST_AXES, &components, error) ||
        !px_get_count(&section, "neighbors", most, &neighbors, error) ||
        !px_get_choice(&section, "metric", px_distance_words, &umap->settings.metric, error))
        return false;
    umap->settings.components = components;
    umap->settings.neighbors = neighbors;
    return (components >= 1 && neighbors >= 2 && model->encoding.task == PX_NO_TASK &&
            umap->rows.columns == model->encoding.feature_count) ||
           px_malformed(&section, error, "they do not go with the data and the sample");
}

/* Within these limits, the forces stay inside the range of floats. */
static bool read_curve(px_likeness *curve, const px_model_file *file, px_error *error)
{
    const px_section section = px_model_section(file, "fit");
    return px_get_number(&section, "a", &curve->a, error) &&
           px_get_number(&section, "b", &curve->b, error) &&
           ((curve->a > 0 && curve->a <= 10 && curve->b > 0 && curve->b <= 2) ||
            px_malformed(&section, error, "\"a\" or \"b\" is out of range"));
}

static bool read_map(px_model *model, const px_model_file *file, px_error *error)
{
    px_umap *umap = model->body;
    px_section axes = px_model_section(file, "axis");
    if (!px_get_data(file, "sample", &umap->rows, error) || !read_options(model, file, error) ||
        !read_curve(&umap->curve, file, error) || !px_umap_reserve_map(umap, error))
        return false;
    for (size_t axis = 0; axis < umap->map.axes; axis++)
        if (!px_expect_row(&axes, px_numeral_of((double)axis + 1).text, error) ||
            !px_take_floats(&axes, px_map_axis(&umap->map, axis), umap->map.points, error))
            return false;
    px_map_wrap(&umap->map);
    return axes.count == 0 || px_malformed(&axes, error, "there are too many numbers");
}

static bool name_results(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error)
{
    const px_umap *umap = model->body;
    if (!px_refuse_class_wishes(wishes, "a map does not classify", error))
        return false;
    for (size_t axis = 0; axis < umap->map.axes; axis++)
        if (!px_name_result(columns, "umap", px_numeral_of((double)axis + 1).text, error))
            return false;
    return true;
}

typedef struct {
    const px_umap *umap;
    px_nearest *index;
    px_simd simd;
} application;

static void stop(void *started)
{
    application *a = started;
    px_nearest_free(a->index);
    free(a);
}

static void *start(const px_model *model, px_wishes wishes, size_t rows, px_compute *compute,
                   px_error *error)
{
    (void)wishes;
    application *a = px_allocate(sizeof *a, error);
    if (!a)
        return NULL;
    a->umap = model->body;
    a->simd = compute->simd;
    a->index = px_umap_index(a->umap, &model->encoding.scaling, rows, compute, error);
    if (a->index)
        return a;
    free(a);
    return NULL;
}

static bool apply(void *started, const px_data *data, px_matrix *results, px_error *error)
{
    const application *a = started;
    return px_umap_place(a->umap, a->index, a->simd, data, results, error);
}

static void free_body(void *body)
{
    px_umap_free(body);
}

const px_learner px_umap_learner = {.kind = "umap",
                                    .usual_scale = PX_SCALE_NONE,
                                    .usual_targets = PX_NO_TARGET,
                                    .is_unweighted = true,
                                    .spreading = PX_SPREADS_NOTHING,
                                    .settings_size = sizeof(px_umap_settings),
                                    .body_size = sizeof(px_umap),
                                    .options = list_options,
                                    .settle = settle,
                                    .fit = fit,
                                    .describe = describe,
                                    .write_options = write_options,
                                    .write = write_map,
                                    .read = read_map,
                                    .name_results = name_results,
                                    .start = start,
                                    .apply = apply,
                                    .stop = stop,
                                    .free = free_body};
