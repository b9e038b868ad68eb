/* mcou-minimax: each candidate's worst case, from a problem or from a table of outcomes. */
#include "cli/judging.h"

typedef struct {
    bool outcomes;
    const char *by, *over;
} settings;

static bool judge_table(px_app *app, const settings *s, px_error *error)
{
    const char *stray = app->scenario_path      ? "-z"
                        : app->nominal          ? "--nominal"
                        : app->tolerance > 0    ? "--certify"
                        : px_app_simulates(app) ? "a simulator"
                        : s->outcomes           ? "--outcomes"
                                                : NULL;
    if (stray)
        return px_fail_usage(error,
                             "--by and --over reduce outcomes that are known already, so %s has "
                             "no part in it",
                             stray);
    const px_schema_choice choice = {.by = s->by,
                                     .over = s->over,
                                     .weight = app->weight,
                                     .criteria = &app->criteria,
                                     .formulas = &app->problem,
                                     .witnesses = app->witness};
    /* Reading is nearly all of this work, so the first rank does it alone. */
    return px_simulator_check(&app->simulator, error) &&
           (!px_is_first_rank(app->compute.cluster) || px_judge_outcomes(app, &choice, error));
}

static bool judge_by_problem(px_app *app, const settings *s, px_error *error)
{
    if (px_criteria_are_chosen(&app->criteria))
        return px_fail_usage(error, "--min and --max are for a table of outcomes; give --by or "
                                    "--over too");
    if (!px_problem_is_given(&app->problem))
        return px_fail_usage(error, "no problem; give -p FILE or -e TEXT, or for a table of "
                                    "outcomes --by or --over");
    if (app->scenario_path && strcmp(app->scenario_path, "-") == 0 && app->operands.count == 0)
        return px_fail_usage(error, "-z - takes standard input, so name a file of candidates");
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(px_conditions) conditions = {0};
    PX_AUTO(px_minimax) minimax = {.problem = &problem,
                                   .conditions = &conditions,
                                   .reduction = s->outcomes    ? PX_OUTCOMES
                                                : app->witness ? PX_WITNESSES
                                                               : PX_EXTREMES,
                                   .tells_causes = s->outcomes && app->witness,
                                   .compute = &app->compute};
    px_cluster *cluster = app->problem.cluster = app->compute.cluster;
    if (!px_problem_load(&problem, &app->problem, error) ||
        !px_app_load_conditions(app, &problem, true, &conditions, error) ||
        !px_minimax_start(&minimax, error))
        return false;
    if (!px_is_first_rank(cluster))
        return px_minimax_serve(&minimax, error);
    return px_judge_population(app, &minimax, error) && px_dismiss_deputies(cluster, error);
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    return s->by || s->over ? judge_table(app, s, error) : judge_by_problem(app, s, error);
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "outcomes", NULL, "write a row for every candidate and scenario, not the worst case",
         .flag = &s.outcomes},
        {0, "by", "COLS", "the input is a table of outcomes, where COLS identify a candidate",
         .text = &s.by},
        {0, "over", "COLS", "likewise, and COLS identify a scenario", .text = &s.over},
        {0}};
    const px_tool tool = {
        .name = "mcou-minimax",
        .operands = "[FILE]...",
        .summary =
            "Try each candidate in every scenario, and append its worst outcomes to its row.",
        .example = "mcou-sample -p quadratic.mcou -n 100 | mcou-minimax -p quadratic.mcou -z z.csv",
        .takes = PX_TAKES_PROBLEM | PX_TAKES_SCENARIOS | PX_TAKES_CRITERIA | PX_TAKES_WHERE |
                 PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_DEVICE | PX_TAKES_SEED |
                 PX_TAKES_EXCEL | PX_TAKES_MPI,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
