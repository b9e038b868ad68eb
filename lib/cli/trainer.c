#include "cli/trainer.h"

#include "cli/app.h"
#include "cli/signals.h"
#include "learn/encoding_rows.h"
#include "learn/model.h"

#include <stdio.h>

/* A trainer's options, and where they store their values. It needs no px_app. */
typedef struct {
    const px_learner *learner;
    void *settings;
    const px_option *options, *data_options;
    px_training training;
    int task, missing;
    px_arena arena;
} request;

static bool make_request(request *r, const px_learner *learner, px_error *error)
{
    static const char *const tasks[] = {"auto", "classify", "regress", NULL};
    px_data_choice *data = &r->training.data;
    const bool several = learner->usual_targets == PX_SEVERAL_TARGETS;
    const px_option data_options[] = {
        {'y', "target", several ? "COLS" : "COL",
         several ? "the column to predict (default: the last), or several to regress"
                 : "the column to predict (default: the last)",
         .text = &data->target},
        {'x', "features", "COLS", "the columns to learn from (default: all others)",
         .text = &data->features},
        {0, "ignore", "COLS", "columns that are no features", .text = &data->ignore},
        {0, "task", NULL, "auto (default) classifies text, or up to 32 whole numbers",
         .choice = &r->task, .choices = tasks},
        {0, "scale", NULL,
         px_arena_format(&r->arena,
                         "how to scale the features (default: %s; for sparse files none)",
                         px_scale_words[learner->usual_scale]),
         .choice = &data->scale, .choices = px_scale_words},
        {0, "missing", NULL, "what to do about missing values (default: error)",
         .choice = &r->missing, .choices = px_missing_words},
        {0, "weight", "COL", "the column with each row's weight", .text = &data->weight},
        {0, "class-weight", "LIST", "CLASS=W,... or balanced; a weight of 0 leaves rows out",
         .text = &data->class_weights},
        {0}};
    *data = (px_data_choice){.targets = learner->usual_targets,
                             .usual_scale = learner->usual_scale,
                             .scale = PX_BY_DEFAULT};
    r->learner = learner;
    r->settings = px_arena_take(&r->arena, 1, learner->settings_size);
    r->options = r->settings ? learner->options(r->settings, &r->arena) : NULL;
    r->data_options = px_keep_options(data_options, &r->arena);
    return px_arena_check(&r->arena, error);
}

static bool settle_request(const request *r, uint64_t seed, px_training *training, px_error *error)
{
    *training = r->training;
    training->seed = seed;
    training->data.task = r->task == PX_NO_TASK ? PX_BY_DEFAULT : r->task;
    training->data.missing = (px_missing)r->missing;
    return r->learner->settle(r->settings, training, error);
}

static void request_free(request *r)
{
    px_arena_free(&r->arena);
}

static void tell_fit(const px_monitor *monitor, const px_model *model, size_t rows)
{
    const px_encoding *encoding = &model->encoding;
    PX_AUTO(px_text) line = {0};
    if (encoding->task == PX_CLASSIFY)
        px_text_format(&line, "classification of \"%s\" into %zu classes",
                       px_excerpt_of(px_names_get(&encoding->targets, 0)).text,
                       encoding->classes.count);
    else if (encoding->task == PX_REGRESS && encoding->targets.count > 1)
        px_text_format(&line, "regression of %zu targets", encoding->targets.count);
    else if (encoding->task == PX_REGRESS)
        px_text_format(&line, "regression of \"%s\"",
                       px_excerpt_of(px_names_get(&encoding->targets, 0)).text);
    else
        px_text_put(&line, "a model");
    px_text_format(&line, " from %zu row%s of %zu feature%s: ", rows, px_plural(rows),
                   encoding->feature_count, px_plural(encoding->feature_count));
    model->learner->describe(model, &line);
    px_tell(monitor, PX_NOTE, "fitted %.*s", (int)line.length, px_text_span(&line).bytes);
}

/* The data is gone before the model is written. */
static bool learn(px_app *app, const request *r, const px_training *training, px_model *model,
                  px_error *error)
{
    const px_monitor *monitor = &app->console.monitor;
    PX_AUTO(px_dataset) dataset = {0};
    app->reading.accepts_sparse = true;
    if (!px_app_open_input(app, error) ||
        !px_dataset_read(&dataset, app->reader, &training->data, monitor, error))
        return false;
    app->rows = px_reader_row_count(app->reader);

    if (r->learner->can_stop_early)
        px_defer_signals();
    px_compute_begin(&app->compute);
    const bool fitted =
        px_model_fit(model, r->learner, r->settings, training, &dataset, &app->compute, error);
    px_compute_end(&app->compute);
    if (fitted)
        tell_fit(monitor, model, dataset.data.rows);
    return fitted;
}

static bool open_files(px_app *app, const px_training *training, px_output **outputs,
                       px_error *error)
{
    if (px_is_standard_stream(training->import_path) && px_app_reads_standard_input(app))
        return px_fail_usage(error, "two tables cannot both come from standard input; name a file "
                                    "for one");
    size_t streams = !app->output_path || px_is_standard_stream(app->output_path);
    for (size_t i = 0; i < PX_MOST_EXPORTS; i++) {
        const char *path = training->exports[i].path;
        streams += px_is_standard_stream(path);
        if (streams > 1)
            return px_fail_usage(error, "the model and its tables cannot share standard output; "
                                        "name a file for all but one");
        if (path && !(outputs[i] = px_app_open_output(app, path, error)))
            return false;
    }
    return true;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const request *r = context;
    PX_AUTO(px_model) model = {0};
    px_training training;
    px_output *outputs[PX_MOST_EXPORTS] = {0};
    if (!settle_request(r, app->seed, &training, error) ||
        !open_files(app, &training, outputs, error) || !learn(app, r, &training, &model, error))
        return false;
    if (px_stop_signal())
        px_tell(&app->console.monitor, PX_NOTE, "interrupted; the model so far goes to %s%s",
                app->outputs->name, app->outputs->path ? ".partial" : "");
    px_console_clear(&app->console);
    for (size_t i = 0; i < PX_MOST_EXPORTS; i++)
        if (outputs[i] &&
            !training.exports[i].write(&model, outputs[i], &app->console.monitor, error))
            return false;
    /* The model comes last: once its checksum is out, a reader takes all to have gone well. */
    return px_model_write(&model, app->writer.output, error);
}

int px_trainer_main(const px_trainer *trainer, int argc, char **argv)
{
    PX_AUTO(request) r = {0};
    px_error error;
    if (!make_request(&r, trainer->learner, &error)) {
        fprintf(stderr, "%s: %s\n", trainer->name, error.message);
        return (int)error.status;
    }
    const px_tool tool = {.name = trainer->name,
                          .operands = "[FILE]...",
                          .summary = trainer->summary,
                          .example = trainer->example,
                          .takes =
                              PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_DEVICE | PX_TAKES_SEED,
                          .options = r.options,
                          .data_options = r.data_options,
                          .run = run,
                          .settings = &r};
    return px_tool_main(&tool, argc, argv);
}
