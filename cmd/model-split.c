/* model-split: deals a table's rows into a file to train on and a file to test on. */
#include "cli/app.h"
#include "learn/score/split.h"

typedef struct {
    const char *paths[PX_SPLIT_PARTS];
    px_split_choice choice;
} settings;

static const double USUAL_TEST_SHARE = 0.25;

static bool check_settings(const px_app *app, const settings *s, px_error *error)
{
    const char *train = s->paths[PX_TRAINING_ROWS], *test = s->paths[PX_TEST_ROWS];
    if (!train || !test)
        return px_fail_usage(error, "name both files to write, with --train and --test");
    if (app->output_path)
        return px_fail_usage(error, "--output: the rows go to --train and --test instead");
    if (strcmp(train, test) == 0 && strcmp(train, "/dev/null") != 0)
        return px_fail_usage(error, "%s is named for two outputs", train);
    if (s->choice.test_share >= 1)
        return px_fail_usage(error, "--test-share: give a share below 1, such as 0.25");
    if (s->choice.per_class > 0 && (s->choice.test_share > 0 || s->choice.group))
        return px_fail_usage(error, "give --per-class or %s, not both",
                             s->choice.group ? "--group" : "--test-share");
    return true;
}

static bool deal_and_write(px_app *app, px_split *split, px_output *const *outputs, px_error *error)
{
    px_compute_begin(&app->compute);
    bool ok = px_split_deal(split, &app->console.monitor, error);
    px_compute_end(&app->compute);
    px_console_clear(&app->console);
    for (px_split_part part = 0; ok && part < PX_SPLIT_PARTS; part++) {
        PX_AUTO(px_writer) writer = {.output = outputs[part], .excel = app->writer.excel};
        ok = px_split_write(split, part, &writer, error);
    }
    return ok;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    px_output *outputs[PX_SPLIT_PARTS];
    if (!check_settings(app, s, error))
        return false;
    for (px_split_part part = 0; part < PX_SPLIT_PARTS; part++)
        if (!px_app_open_output(app, s->paths[part], &outputs[part], error))
            return false;

    px_split_choice choice = s->choice;
    choice.seed = app->seed;
    if (choice.test_share == 0)
        choice.test_share = USUAL_TEST_SHARE;
    PX_AUTO(px_split) split = {0};
    app->reading.accepts_sparse = true;
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_split_open(&split, header, &choice, error))
        return false;
    const bool is_sparse = px_reader_is_sparse(app->reader);
    if (is_sparse && (app->where || app->reading.source_column || app->writer.excel))
        return px_fail_usage(error, "%s: --where, --source and --excel are not for sparse files",
                             header->file);
    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return deal_and_write(app, &split, outputs, error);
        if (!px_split_add(&split, &rows, is_sparse ? px_reader_sparse_rows(app->reader) : NULL,
                          error))
            return false;
    }
    return false;
}

static bool names_its_outputs(const px_app *app, const void *context)
{
    (void)app, (void)context;
    return true;
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "train", "FILE", "write the training rows to FILE", .text = &s.paths[PX_TRAINING_ROWS]},
        {0, "test", "FILE", "write the other rows to FILE", .text = &s.paths[PX_TEST_ROWS]},
        {0, "test-share", "SHARE", "the share of the rows to test on (default: 0.25)",
         .positive = &s.choice.test_share},
        {0, "per-class", "N", "train on N rows of each class instead", .count = &s.choice.per_class,
         .least = 1, .most = INT32_MAX},
        {0, "stratify", "COLS", "the classes, each of which is split alike",
         .text = &s.choice.stratify},
        {0, "group", "COLS", "keep the rows that agree in COLS together", .text = &s.choice.group},
        {0}};
    const px_tool tool = {
        .name = "model-split",
        .operands = "[FILE]...",
        .summary = "Split a table at random into rows to train on and rows to test on.",
        .example = "model-split --stratify class --train train.csv --test test.csv iris.csv",
        .takes =
            PX_TAKES_WHERE | PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_EXCEL | PX_TAKES_SEED,
        .skips_first_output = names_its_outputs,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
