/* model-score: says how good a table's predictions are. */
#include "cli/app.h"
#include "learn/score/scorecard.h"

typedef struct {
    px_score_choice choice;
    int task;
} settings;

static const char *const tasks[] = {
    [PX_NO_TASK] = "auto", [PX_CLASSIFY] = "classify", [PX_REGRESS] = "regress", NULL};

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    px_score_choice choice = s->choice;
    choice.task = (px_task)s->task;
    if (choice.confusion && choice.task == PX_REGRESS)
        return px_fail_usage(error, "--confusion needs classes; leave out --task regress");

    PX_AUTO(px_scorecard) card = {0};
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_scorecard_open(&card, header, &choice, &app->console.monitor, error))
        return false;
    for (px_rows rows; px_app_read(app, &rows, error);) {
        px_compute_begin(&app->compute);
        const bool ok = rows.count > 0 ? px_scorecard_add(&card, &rows, error)
                                       : px_scorecard_finish(&card, error);
        px_compute_end(&app->compute);
        if (!ok)
            return false;
        if (rows.count == 0) {
            px_console_clear(&app->console);
            return px_scorecard_write(&card, &app->writer, error);
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {'y', "target", "COLS", "the true values (default: each T that has a predicted_T)",
         .text = &s.choice.targets},
        {0, "task", NULL, "whether the values are classes or amounts (default: auto)",
         .choice = &s.task, .choices = tasks},
        {0, "by", "COLS", "score each group of rows that agree in COLS", .text = &s.choice.by},
        {0, "confusion", NULL, "count the rows by true and predicted class instead",
         .flag = &s.choice.confusion},
        {0}};
    const px_tool tool = {
        .name = "model-score",
        .operands = "[FILE]...",
        .summary = "Compare the columns T and predicted_T, and write the metrics.",
        .example = "svm-smo train.csv | model-apply - test.csv | model-score",
        .takes = PX_TAKES_WHERE | PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
