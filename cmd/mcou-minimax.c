/* mcou-minimax: appends each candidate's worst case to its row. */
#include "cli/app.h"
#include "mcou/judge/minimax.h"
#include "mcou/population.h"

typedef struct {
    bool outcomes;
} settings;

static bool declare_columns(px_writer *writer, const px_header *input, const px_minimax *minimax,
                            px_error *error)
{
    for (size_t column = 0; column < input->count; column++)
        if (!px_minimax_outdates(minimax, px_header_name(input, column)) &&
            !px_writer_pass(writer, input, column, error))
            return false;
    return px_minimax_declare(minimax, writer, error);
}

static bool judge_block(px_app *app, px_minimax *minimax, const px_rows *rows,
                        const px_matrix *candidates, px_matrix *results, px_error *error)
{
    const size_t batch = px_minimax_batch(minimax);
    for (size_t first = 0; first < rows->count; first += batch) {
        const size_t count = px_min(batch, rows->count - first);
        const px_rows some_rows = px_rows_slice(rows, first, count);
        const px_matrix some = px_matrix_view(candidates, first, count);
        px_progress(&app->console.monitor,
                    px_reader_share(app->reader) * (double)minimax->candidates / (double)app->rows,
                    "%zu rows", minimax->candidates);
        px_compute_begin(&app->compute);
        const bool judged = px_minimax_run(minimax, &some, results, error);
        px_compute_end(&app->compute);
        if (!judged || !px_app_write(app, &some_rows, results, error))
            return false;
    }
    return true;
}

static bool judge_input(px_app *app, px_minimax *minimax, px_error *error)
{
    PX_AUTO(px_columns) columns = {0};
    PX_AUTO(px_matrix) candidates = {0}, results = {0};
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_find_factors(header, &minimax->problem->variables, &columns, error) ||
        !declare_columns(&app->writer, header, minimax, error))
        return false;
    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0) {
            px_minimax_report(minimax, &app->console.monitor);
            return true;
        }
        if (!px_rows_numbers(&rows, &columns, &candidates, error) ||
            !judge_block(app, minimax, &rows, &candidates, &results, error))
            return false;
    }
    return false;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    if (s->outcomes && app->witness)
        return px_fail_usage(error, "--outcomes has no worst case for --witness to place; give one "
                                    "of them");
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(px_matrix) scenarios = {0};
    PX_AUTO(px_minimax) minimax = {.problem = &problem,
                                   .scenarios = &scenarios,
                                   .reduction = s->outcomes    ? PX_OUTCOMES
                                                : app->witness ? PX_WITNESSES
                                                               : PX_EXTREMES};
    /* --skip and its like describe the candidates' files, not the scenarios'. */
    const px_reader_options detected = {.monitor = &app->console.monitor};
    return px_problem_load(&problem, &app->problem, error) &&
           px_app_load_scenarios(app, &problem, &detected, &scenarios, error) &&
           px_minimax_start(&minimax, 0, &app->compute, error) && judge_input(app, &minimax, error);
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "outcomes", NULL, "write a row for every candidate and scenario, not the worst case",
         .flag = &s.outcomes},
        {0}};
    const px_tool tool = {
        .name = "mcou-minimax",
        .operands = "[FILE]...",
        .summary =
            "Try each candidate in every scenario, and append its worst outcomes to its row.",
        .example = "mcou-sample -p quadratic.mcou -n 100 | mcou-minimax -p quadratic.mcou -z z.csv",
        .takes = PX_TAKES_PROBLEM | PX_TAKES_SCENARIOS | PX_TAKES_DIALECT | PX_TAKES_SOURCE |
                 PX_TAKES_DEVICE | PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
