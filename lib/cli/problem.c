/* The problem and the scenarios that a command line names. */
#include "cli/app.h"
#include "mcou/judge/minimax.h"
#include "mcou/population.h"

bool px_app_load_problem(px_app *app, px_problem *problem, px_error *error)
{
    return px_problem_load(problem, &app->problem, error) &&
           (problem->variables.count > 0 ||
            px_fail(error, "%s: no variable; declare one, as in: var x in [0, 1]", problem->file));
}

bool px_app_load_scenarios(px_app *app, const px_problem *problem, const px_reader_options *reading,
                           px_matrix *scenarios, px_error *error)
{
    const px_factors *uncertain = &problem->uncertain;
    if (app->scenario_path && uncertain->count == 0)
        return px_fail_usage(error, "%s declares nothing uncertain, so -z would change nothing",
                             problem->file);
    if (app->scenario_path)
        return px_load_factors(app->scenario_path, reading, uncertain, PX_MUST_EXIST, scenarios,
                               error);
    if (uncertain->count > 0 && !app->nominal)
        return px_fail_usage(error,
                             "%s: \"%s\" is uncertain; give scenarios with -z FILE, which "
                             "mcou-sample --uncertain writes, or give --nominal",
                             uncertain->items[0].place, uncertain->items[0].name);
    return px_nominal_scenario(problem, scenarios, error);
}
