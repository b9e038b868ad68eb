#include "cli/trainer.h"

#include "cli/app.h"
#include "cli/ranks.h"
#include "cli/request.h"
#include "cli/signals.h"
#include "cluster/collective.h"
#include "learn/model.h"

#include <stdio.h>

static const px_header *open_rows(px_app *app, px_spreading spreading, px_error *error)
{
    app->reading.accepts_sparse = true;
    return spreading == PX_SPREADS_ROWS   ? px_app_open_shared_input(app, error)
           : spreading == PX_SPREADS_WORK ? px_app_open_input(app, error)
                                          : px_app_open_own_input(app, error);
}

/* The data is gone before the model is written. */
static bool learn(px_app *app, const px_request *r, const px_training *training, px_model *model,
                  px_error *error)
{
    const px_monitor *monitor = &app->console.monitor;
    PX_AUTO(px_dataset) dataset = {0};
    if (!open_rows(app, r->learner->spreading, error) ||
        !px_dataset_read(&dataset, app->reader, &training->data, monitor, error))
        return false;
    uint64_t rows_read = px_reader_row_count(app->reader);
    if (!px_cluster_add_counts(dataset.data.cluster, &rows_read, 1, error))
        return false;
    app->rows = rows_read;

    if (r->learner->can_stop_early)
        px_defer_signals();
    px_cluster *cluster = app->compute.cluster;
    if (r->learner->spreading == PX_SPREADS_NOTHING)
        app->compute.cluster = NULL;
    px_compute_begin(&app->compute);
    const bool fitted =
        px_model_fit(model, r->learner, r->settings, training, &dataset, &app->compute, error);
    px_compute_end(&app->compute);
    app->compute.cluster = cluster;
    if (fitted && px_is_first_rank(cluster))
        px_tell_fit(monitor, model, px_total_rows(&dataset.data));
    return fitted && (!r->learner->can_stop_early || px_share_stop_signal(cluster, error));
}

static bool open_files(px_app *app, const px_training *training, px_output **outputs,
                       px_error *error)
{
    if (px_is_standard_stream(training->import_path) && px_app_reads_standard_input(app))
        return px_fail_usage(error, "two tables cannot both come from standard input; name a file "
                                    "for one");
    for (size_t i = 0; i < PX_MOST_EXPORTS; i++)
        if (!px_app_open_output(app, training->exports[i].path, &outputs[i], error))
            return false;
    return true;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const px_request *r = context;
    PX_AUTO(px_model) model = {0};
    px_training training;
    px_output *outputs[PX_MOST_EXPORTS] = {0};
    const bool is_first = px_is_first_rank(app->compute.cluster);
    if (!is_first && r->learner->spreading == PX_SPREADS_NOTHING)
        return true;
    if (!px_request_settle(r, app->seed, &training, error) ||
        !open_files(app, &training, outputs, error) || !learn(app, r, &training, &model, error))
        return false;
    if (!is_first)
        return true;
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
    PX_AUTO(px_request) r = {0};
    px_error error;
    if (!px_request_open(&r, trainer->learner, &error)) {
        fprintf(stderr, "%s: %s\n", trainer->name, error.message);
        return (int)error.status;
    }
    const px_tool tool = {.name = trainer->name,
                          .operands = "[FILE]...",
                          .summary = trainer->summary,
                          .example = trainer->example,
                          .takes = PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_SEED |
                                   PX_TAKES_MPI |
                                   (trainer->learner->is_native_only ? 0 : PX_TAKES_DEVICE),
                          .has_one_working_rank = trainer->learner->spreading == PX_SPREADS_NOTHING,
                          .options = r.options,
                          .data_options = r.data_options,
                          .run = run,
                          .settings = &r};
    return px_tool_main(&tool, argc, argv);
}
