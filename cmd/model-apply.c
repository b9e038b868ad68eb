/* model-apply: adds a model's predictions to a stream of rows. */
#include "cli/app.h"
#include "learn/applier_ranks.h"
#include "learn/model.h"
#include "table/twin.h"

typedef struct {
    px_wishes wishes;
    const char *perturb_path;
    bool only;
} settings;

/* Leaves the operands that name the table. */
static bool load_model(px_app *app, const settings *s, px_model *model, px_error *error)
{
    px_strings *operands = &app->operands;
    if (operands->count == 0)
        return px_fail_usage(error, "name a model, or - to read it from standard input");
    const char *path = operands->items[0];
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
    if (px_is_standard_stream(path) && px_app_reads_standard_input(app))
        return px_fail_usage(error, "the model and the table cannot both come from standard "
                                    "input; name a file for one");
    if (px_is_standard_stream(s->perturb_path) &&
        (px_is_standard_stream(path) || px_app_reads_standard_input(app)))
        return px_fail_usage(error, "--perturb: standard input is taken by the model or the "
                                    "table; name a file for one");
    return px_model_load(model, path, app->compute.cluster, error);
}

static bool lay_out(const settings *s, px_applier *applier, px_reader *reader, px_error *error)
{
    return (s->only || px_applier_pass_input(applier, px_reader_header(reader), error)) &&
           px_applier_open(applier, reader, error);
}

static bool apply_alone(px_app *app, const settings *s, px_applier *applier, px_error *error)
{
    if (!px_app_open_input(app, error) || !lay_out(s, applier, app->reader, error))
        return false;
    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return true;
        px_app_clear_for_rows(app);
        if (!px_applier_write(applier, &rows, error))
            return false;
    }
    return false;
}

static bool apply_on_ranks(px_app *app, const settings *s, px_applier *applier, px_error *error)
{
    px_cluster *cluster = app->compute.cluster;
    if (px_is_first_rank(cluster) && !px_app_open_own_input(app, error))
        return false;
    PX_AUTO_POINTER(px_reader) twin =
        px_twin_open(app->reader, app->operands.items, app->operands.count, cluster, error);
    return twin && lay_out(s, applier, twin, error) &&
           px_apply_on_ranks(applier, app->reader, &app->rows, error);
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    PX_AUTO(px_model) model = {0};
    PX_AUTO(px_applier) applier = {.model = &model,
                                   .wishes = s->wishes,
                                   .perturb_path = s->perturb_path,
                                   .compute = &app->compute,
                                   .writer = &app->writer};
    if (!load_model(app, s, &model, error) || !px_applier_start(&applier, error))
        return false;
    app->reading.accepts_sparse = true;
    if (!(app->compute.cluster ? apply_on_ranks : apply_alone)(app, s, &applier, error))
        return false;
    px_applier_report(&applier);
    return true;
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "probability", NULL, "add prob_CLASS for each class, and predict the likeliest",
         .flag = &s.wishes.probabilities},
        {0, "decision", NULL, "add a support vector machine's decision values",
         .flag = &s.wishes.decisions},
        {0, "neighbors", NULL, "add the numbers and distances of the nearest training rows",
         .flag = &s.wishes.neighbors},
        {0, "member", "N", "use this network of a front (default: the best compromise)",
         .count = &s.wishes.member, .least = 1, .most = INT32_MAX},
        {0, "perturb", "FILE", "write each row once for each scenario of gains and offsets",
         .text = &s.perturb_path},
        {0, "only", NULL, "leave the input's columns out", .flag = &s.only},
        {0}};
    const px_tool tool = {.name = "model-apply",
                          .operands = "MODEL [FILE]...",
                          .summary = "Add a model's predictions to the rows of a table.",
                          .example = "svm-smo iris.csv | model-apply - iris.csv",
                          .takes = PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_DEVICE |
                                   PX_TAKES_EXCEL | PX_TAKES_MPI,
                          .options = options,
                          .run = run,
                          .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
