/* model-cv: cross-validates a trainer over a grid of its options. */
#include "cli/validation.h"

/* Ends the tool's own arguments at "--", and returns those that follow. */
static char **split_off_command(char **argv)
{
    while (*argv && strcmp(*argv, "--") != 0)
        argv++;
    if (*argv)
        *argv++ = NULL;
    return argv;
}

static bool run(px_app *app, const void *settings, px_error *error)
{
    return px_validate(app, settings, error);
}

int main(int argc, char **argv)
{
    px_validation s = {.folds = 5, .command = split_off_command(argv)};
    const px_option options[] = {
        {'k', "folds", "N", "deal the rows into N folds (default: 5)", .count = &s.folds,
         .least = 2, .most = INT32_MAX},
        {0, "grid", "OPTION=V,V...", "try these values of a trainer's option; may be repeated",
         .texts = &s.axes},
        {0, "group", "COL", "keep the rows that agree in COL in one fold", .text = &s.group},
        {0, "metrics", "LIST",
         "of accuracy, balanced_accuracy, worst_recall, f1, log_loss, auc; rmse, mae, worst_error, "
         "r2; size (default: accuracy or rmse, and size)",
         .text = &s.metrics},
        {0, "refit", "FILE", "train the best setting on all rows, and write the model to FILE",
         .text = &s.model_path},
        {0, "measure", "MEASURE",
         "the best is by the first metric's mean (default), worst, quantile:P, cvar:P or regret",
         .text = &s.measure, .choices = px_measure_names},
        {0, "fold-file", "FILE", "also write each row's fold", .text = &s.fold_path},
        {0, "keep-going", NULL, "leave out the settings that fail, instead of failing",
         .flag = &s.keeps_going},
        {0}};
    const px_tool tool = {
        .name = "model-cv",
        .operands = "[FILE]... -- TRAINER [OPTION]...",
        .summary = "Cross-validate a trainer, and write a row for each setting and fold.",
        .example = "model-cv --grid cost=1,10 iris.csv -- svm-smo | mcou-minimax --over fold",
        .takes = PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_DEVICE | PX_TAKES_SEED |
                 PX_TAKES_EXCEL | PX_TAKES_MPI,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
