#include "learn/kmeans/learner.h"

#include "cluster/collective.h"
#include "learn/data/encoder.h"
#include "learn/model_reader.h"

enum { USUAL_CLUSTERS = 8, USUAL_RESTARTS = 10, USUAL_ITERATIONS = 300, MOST = 1000000000 };

typedef struct {
    uint64_t clusters, restarts, iterations; /* 0 where none is given */
    const char *init_path;
} kmeans_settings;

static px_kmeans *kmeans_of(const px_model *model)
{
    return &((px_kmeans_body *)model->body)->kmeans;
}

static px_numeral name_of(size_t cluster)
{
    return px_numeral_of((double)cluster + 1);
}

static const px_option *options(void *memory, px_arena *arena)
{
    kmeans_settings *s = memory;
    const px_option table[] = {
        {'k', "clusters", "N", "how many to find (default 8)", .count = &s->clusters, .least = 1,
         .most = MOST},
        {0, "restarts", "N", "keep the best of so many runs (default 10)", .count = &s->restarts,
         .least = 1, .most = MOST},
        {0, "iterations", "N", "the most that a run may take (default 300)",
         .count = &s->iterations, .least = 1, .most = MOST},
        {0, "init", "FILE", "make one run, from the centres in this table", .text = &s->init_path},
        {0}};
    return px_keep_options(table, arena);
}

static bool settle(void *memory, px_training *training, px_error *error)
{
    const kmeans_settings *s = memory;
    training->import_path = s->init_path;
    return px_refuse_idle(s->init_path && s->restarts > 1, "restarts", "with --init", error);
}

static bool append_centres(px_matrix *centres, const px_rows *rows, px_encoded encoded,
                           px_error *error)
{
    PX_AUTO(px_data) spare = {0};
    const size_t first = centres->rows;
    const px_data *data = px_known_columns(encoded.data, centres->columns, &spare, error);
    if (!data || !px_matrix_resize(centres, first + data->rows, centres->columns, error))
        return false;
    for (size_t row = 0; row < data->rows; row++) {
        if (encoded.incomplete && encoded.incomplete[row])
            return px_fail(error, "%s:%zu: this centre lacks a value; fill it in", rows->file,
                           (size_t)rows->lines[row]);
        px_data_row(data, row, px_row(centres, first + row));
    }
    return true;
}

static bool load_centres(px_matrix *centres, const kmeans_settings *s, const px_encoding *encoding,
                         const px_monitor *monitor, px_error *error)
{
    const px_reader_options reading = {.monitor = monitor, .accepts_sparse = true};
    PX_AUTO_POINTER(px_reader) reader = px_reader_open(&s->init_path, 1, &reading, error);
    PX_AUTO_POINTER(px_encoder) encoder =
        reader ? px_encoder_new(encoding, reader, monitor, error) : NULL;
    centres->columns = encoding->feature_count;
    for (;;) {
        px_rows rows;
        px_encoded encoded;
        if (!encoder || !px_reader_next(reader, &rows, error))
            return false;
        if (rows.count == 0)
            break;
        if (!px_encoder_encode(encoder, &rows, &encoded, error) ||
            !append_centres(centres, &rows, encoded, error))
            return false;
    }
    if (centres->rows == 0 || (s->clusters && s->clusters != centres->rows))
        return px_fail(error, "%s: it has %zu row%s; give one for each cluster", s->init_path,
                       centres->rows, px_plural(centres->rows));
    return true;
}

/* The file may be a stream, which only the first rank has. */
static bool share_centres(px_matrix *centres, size_t columns, px_cluster *cluster, px_error *error)
{
    size_t count = centres->rows;
    return px_cluster_broadcast(cluster, 0, &count, sizeof count, error) &&
           px_matrix_resize(centres, count, columns, error) &&
           px_cluster_broadcast(cluster, 0, centres->values, count * columns * sizeof(double),
                                error);
}

static bool fit(void *memory, const void *settings, const px_training *training,
                const px_dataset *dataset, px_compute *compute, px_error *error)
{
    const kmeans_settings *s = settings;
    px_kmeans_body *body = memory;
    PX_AUTO(px_matrix) first = {0};
    px_cluster *cluster = dataset->data.cluster;
    if (s->init_path && px_is_first_rank(cluster) &&
        !load_centres(&first, s, &dataset->encoding, compute->monitor, error))
        return px_fail_within(error, "--init: ");
    if (s->init_path && !share_centres(&first, dataset->encoding.feature_count, cluster, error))
        return false;
    body->wish = (px_kmeans_wish){.clusters = s->init_path  ? first.rows
                                              : s->clusters ? s->clusters
                                                            : USUAL_CLUSTERS,
                                  .restarts = s->init_path  ? 1
                                              : s->restarts ? s->restarts
                                                            : USUAL_RESTARTS,
                                  .iterations = s->iterations ? s->iterations : USUAL_ITERATIONS,
                                  .seed = training->seed};
    px_kmeans_wish wish = body->wish;
    wish.first_centres = first.values;
    if (!px_kmeans_fit(&body->kmeans, dataset, wish, compute, error))
        return false;
    if (!body->kmeans.converged)
        px_tell(
            compute->monitor, PX_NOTE,
            "warning: the clusters have not converged in %zu iteration%s; give more --iterations",
            wish.iterations, px_plural(wish.iterations));
    return true;
}

static void describe(const px_model *model, px_text *text)
{
    const px_kmeans *kmeans = kmeans_of(model);
    px_text_format(text, "%zu cluster%s with the inertia %.6g", kmeans->centres.rows,
                   px_plural(kmeans->centres.rows), kmeans->inertia);
}

static void write_options(const px_model *model, px_model_writer *writer)
{
    const px_kmeans_wish *wish = &((const px_kmeans_body *)model->body)->wish;
    px_put_number(writer, "option", "clusters", (double)wish->clusters);
    px_put_number(writer, "option", "restarts", (double)wish->restarts);
    px_put_number(writer, "option", "iterations", (double)wish->iterations);
}

static void write_rows(const px_model *model, px_model_writer *writer)
{
    const px_kmeans *kmeans = kmeans_of(model);
    const px_matrix *centres = &kmeans->centres;
    px_put_number(writer, "fit", "inertia", kmeans->inertia);
    px_put_number(writer, "fit", "iterations", (double)kmeans->iterations);
    px_put_text(writer, "fit", "converged", kmeans->converged ? "yes" : "no");
    for (size_t c = 0; c < centres->rows; c++)
        px_put_number(writer, "size", name_of(c).text, (double)kmeans->sizes[c]);
    for (size_t c = 0; c < centres->rows; c++)
        px_put_numbers(writer, "centre", name_of(c).text, px_row(centres, c), centres->columns);
}

static bool read_rows(px_model *model, const px_model_file *file, px_error *error)
{
    px_matrix *centres = &kmeans_of(model)->centres;
    const px_section chosen = px_model_section(file, "option");
    px_section section = px_model_section(file, "centre");
    const size_t columns = model->encoding.feature_count;
    size_t count;
    if (!px_get_count(&chosen, "clusters", MOST, &count, error))
        return false;
    if (count == 0 || columns == 0 || count > px_section_room(&section) / columns)
        return px_malformed(&section, error, "there are too few numbers");
    if (!px_matrix_resize(centres, count, columns, error))
        return false;
    for (size_t c = 0; c < count; c++)
        if (!px_expect_row(&section, name_of(c).text, error) ||
            !px_take_numbers(&section, px_row(centres, c), columns, error))
            return false;
    return section.count == 0 || px_malformed(&section, error, "there are too many numbers");
}

static bool name_results(const px_model *model, px_wishes wishes, px_header *columns,
                         px_error *error)
{
    (void)model;
    return px_refuse_class_wishes(wishes, "k-means gives only a cluster", error) &&
           px_name_result(columns, "", "cluster", error);
}

static void free_body(void *body)
{
    px_kmeans_free(&((px_kmeans_body *)body)->kmeans);
}

const px_learner px_kmeans_learner = {.kind = "kmeans",
                                      .usual_scale = PX_SCALE_NONE,
                                      .usual_targets = PX_NO_TARGET,
                                      .spreading = PX_SPREADS_ROWS,
                                      .settings_size = sizeof(kmeans_settings),
                                      .body_size = sizeof(px_kmeans_body),
                                      .options = options,
                                      .settle = settle,
                                      .fit = fit,
                                      .describe = describe,
                                      .write_options = write_options,
                                      .write = write_rows,
                                      .read = read_rows,
                                      .name_results = name_results,
                                      .start = px_kmeans_start,
                                      .apply = px_kmeans_apply,
                                      .stop = px_kmeans_stop,
                                      .free = free_body};
