#include "cli/validation.h"

#include "cli/agreement.h"
#include "cli/grid.h"
#include "learn/data/weights.h"
#include "learn/model.h"
#include "table/copies.h"
#include "table/number.h"

typedef struct {
    px_app *app;
    const px_validation *options;
    px_measure measure;
    px_output *model_output, *fold_output, *exports[PX_MOST_EXPORTS];

    px_grid grid;
    px_rubric rubric;
    px_dataset dataset;
    px_folds folds;
    px_study study;
    px_model model;
} course;

static void course_free(course *c)
{
    px_model_free(&c->model);
    px_study_free(&c->study);
    px_folds_free(&c->folds);
    px_dataset_free(&c->dataset);
    px_rubric_free(&c->rubric);
    px_grid_free(&c->grid);
}

/* Under MPI, the first rank alone tells and writes the results. */
static bool speaks(const course *c)
{
    return px_is_first_rank(c->app->compute.cluster);
}

static bool read_options(course *c, px_error *error)
{
    const px_validation *o = c->options;
    return px_refuse_idle(o->measure && !o->model_path, "measure",
                          "without --refit; mcou-minimax --over fold has one too", error) &&
           px_measure_parse(&c->measure, o->measure ? o->measure : "mean", error) &&
           px_rubric_parse(&c->rubric, o->metrics, error) &&
           px_grid_open(&c->grid, o->command, &o->axes, c->app->seed, error);
}

/* Each fit reads the trainer's file by itself, on whichever rank it runs. */
static bool check_ranks(const course *c, px_error *error)
{
    px_cluster *cluster = c->app->compute.cluster;
    if (!px_check_same_words(cluster, c->options->command, "the trainer or its options", error))
        return false;
    const char *checked = "";
    for (size_t i = 0; i < c->grid.count; i++) {
        const char *path = c->grid.settings[i].training.import_path;
        if (!path || strcmp(path, checked) == 0)
            continue;
        if (!px_check_copies(path, cluster, error))
            return false;
        checked = path;
    }
    return true;
}

/* A trainer's further files are those of the model that is refitted. */
static bool open_export(course *c, size_t number, px_error *error)
{
    const char *path = c->grid.settings[0].training.exports[number].path;
    for (size_t i = 1; i < c->grid.count; i++)
        if (c->grid.settings[i].training.exports[number].path != path)
            return px_fail_usage(error, "--grid cannot vary the name of a file that is written");
    if (path && !c->options->model_path)
        return px_fail_usage(error,
                             "the trainer would write %s of a model that is not kept; give "
                             "--refit too",
                             path);
    return px_app_open_output(c->app, path, &c->exports[number], error);
}

static bool open_files(course *c, px_error *error)
{
    for (size_t i = 0; i < PX_MOST_EXPORTS; i++)
        if (!open_export(c, i, error))
            return false;
    return px_app_open_output(c->app, c->options->model_path, &c->model_output, error) &&
           px_app_open_output(c->app, c->options->fold_path, &c->fold_output, error);
}

static bool read_data(course *c, px_error *error)
{
    px_app *app = c->app;
    px_data_choice choice = c->grid.reading;
    choice.cohort = c->options->group;
    choice.wants_origins |= c->fold_output != NULL;
    app->reading.accepts_sparse = true;
    if (!px_app_open_input(app, error) ||
        !px_dataset_read(&c->dataset, app->reader, &choice, &app->console.monitor, error))
        return false;
    app->rows = px_reader_row_count(app->reader);
    for (size_t i = 0; !choice.class_weights && i < c->grid.count; i++)
        if (!px_class_weights_suit(c->grid.settings[i].training.data.class_weights, &c->dataset,
                                   error))
            return false;
    return px_rubric_settle(&c->rubric, &c->dataset.encoding, error);
}

/* A failure is told even to those who asked for quiet, since its rows are missing. */
static void tell_outcome(const course *c)
{
    const px_encoding *encoding = &c->dataset.encoding;
    size_t scored = 0;
    for (size_t i = 0; i < c->grid.count; i++) {
        px_error mishap = c->study.mishaps[i].error;
        px_error_prefix(&mishap, "left out, since it fails: ");
        if (px_has_failed(&c->study, i))
            px_console_say(&c->app->console, mishap.message);
        else
            scored++;
    }
    px_tell(&c->app->console.monitor, PX_NOTE,
            "scored %zu setting%s on %zu folds of %zu rows: %s of \"%s\"%s", scored,
            px_plural(scored), c->folds.count, c->dataset.data.rows,
            encoding->task == PX_CLASSIFY ? "classification" : "regression",
            px_excerpt_of(px_names_get(&encoding->targets, 0)).text,
            encoding->targets.count > 1 ? " and more" : "");
}

static bool try_settings(course *c, px_error *error)
{
    c->folds = (px_folds){.whole = &c->dataset, .count = c->options->folds};
    c->study = (px_study){.learner = c->grid.learner,
                          .settings = c->grid.settings,
                          .setting_count = c->grid.count,
                          .folds = &c->folds,
                          .rubric = &c->rubric,
                          .compute = &c->app->compute,
                          .keeps_going = c->options->keeps_going};
    if (!px_folds_deal(&c->folds, c->app->seed, &c->app->console.monitor, error))
        return px_fail_within(error, "%s: ", px_reader_header(c->app->reader)->file);
    if (!px_study_run(&c->study, error))
        return false;
    if (speaks(c))
        tell_outcome(c);
    return true;
}

/* Of two values either is an end, seeds have no order, and nothing lies beyond 0. */
static void tell_if_at_end(const px_grid_axis *axis, size_t best, const px_monitor *monitor)
{
    const px_span chosen = px_names_get(&axis->values, px_grid_value(axis, best));
    double value, other;
    size_t below = 0, above = 0;
    if (strcmp(axis->option, "seed") == 0 || px_parse_number(chosen, &value) != PX_NUMBER)
        return;
    for (size_t i = 0; i < axis->values.count; i++) {
        if (px_parse_number(px_names_get(&axis->values, i), &other) != PX_NUMBER)
            return;
        below += other < value;
        above += other > value;
    }
    if (below + above >= 2 && (below == 0 || above == 0) && value != 0)
        px_tell(monitor, PX_NOTE, "%s=%s is the %s in the grid, so a better one may lie beyond it",
                axis->name, chosen.bytes, below == 0 ? "least" : "greatest");
}

static bool refit(course *c, size_t *best, px_error *error)
{
    const px_monitor *monitor = &c->app->console.monitor;
    double value;
    size_t rows;
    if (!px_study_choose(&c->study, c->measure, best, &value, error))
        return false;
    px_tell(monitor, PX_NOTE, "the best is %s%s %s %.6g", c->grid.settings[*best].name,
            c->options->measure ? c->options->measure : "mean",
            px_header_name(&c->rubric.columns, 0) + strlen("min:"), value);
    for (size_t i = 0; i < c->grid.axis_count; i++)
        tell_if_at_end(&c->grid.axes[i], *best, monitor);
    if (!px_study_refit(&c->study, *best, &c->model, &rows, error))
        return false;
    if (speaks(c))
        px_tell_fit(monitor, &c->model, rows);
    return true;
}

static bool write_model(const course *c, const px_training *training, px_error *error)
{
    for (size_t i = 0; i < PX_MOST_EXPORTS; i++)
        if (c->exports[i] &&
            !training->exports[i].write(&c->model, c->exports[i], &c->app->console.monitor, error))
            return false;
    return px_model_write(&c->model, c->model_output, error);
}

static bool declare_columns(const course *c, px_writer *writer, px_error *error)
{
    for (const px_grid_axis *a = c->grid.axes; a < c->grid.axes + c->grid.axis_count; a++)
        if (!px_writer_add_texts(writer, a->name, &a->values, error))
            return false;
    if (!px_writer_add(writer, "fold", error))
        return false;
    for (size_t j = 0; j < c->rubric.columns.count; j++)
        if (!px_writer_add(writer, px_header_name(&c->rubric.columns, j), error))
            return false;
    return true;
}

static bool write_scores(const course *c, px_error *error)
{
    const px_study *study = &c->study;
    px_writer *writer = &c->app->writer;
    PX_AUTO(px_matrix) rows = {0};
    if (!declare_columns(c, writer, error) ||
        !px_matrix_resize(&rows, c->folds.count, writer->computed, error))
        return false;
    for (size_t setting = 0; setting < c->grid.count; setting++) {
        if (px_has_failed(study, setting))
            continue;
        for (size_t fold = 0; fold < rows.rows; fold++) {
            double *next = px_row(&rows, fold);
            for (size_t i = 0; i < c->grid.axis_count; i++)
                *next++ = (double)px_grid_value(&c->grid.axes[i], setting);
            *next++ = (double)fold + 1;
            memcpy(next, px_marks_of(study, setting, fold), study->marks.columns * sizeof *next);
        }
        if (!px_app_write(c->app, NULL, &rows, error))
            return false;
    }
    return true;
}

bool px_validate(px_app *app, const px_validation *options, px_error *error)
{
    PX_AUTO(course) c = {.app = app, .options = options};
    size_t best = 0;
    if (!read_options(&c, error) || !check_ranks(&c, error))
        return false;
    app->console.quiet |= c.grid.quiet;
    if (!open_files(&c, error) || !read_data(&c, error))
        return false;
    px_compute_begin(&app->compute);
    const bool done = try_settings(&c, error) && (!c.model_output || refit(&c, &best, error));
    px_compute_end(&app->compute);
    px_console_clear(&app->console);
    if (!done || !speaks(&c))
        return done;
    return (!c.fold_output || px_folds_write(&c.folds, app->rows, c.fold_output, error)) &&
           (!c.model_output || write_model(&c, &c.grid.settings[best].training, error)) &&
           write_scores(&c, error);
}
