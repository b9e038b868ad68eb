/* The problem that a command line names, and the conditions in which it is to be judged. */
#include "cli/app.h"
#include "cluster/deputy.h"
#include "formula/proof/prover.h"

bool px_app_load_problem(px_app *app, px_problem *problem, px_error *error)
{
    app->problem.cluster = app->compute.cluster;
    return px_problem_load(problem, &app->problem, error) &&
           (problem->variables.count > 0 ||
            px_fail(error, "%s: no variable; declare one, as in: var x in [0, 1]", problem->file));
}

static bool check_options(const px_app *app, const px_problem *problem, px_error *error)
{
    const bool certify = app->tolerance > 0;
    if (app->nominal && app->scenario_path)
        return px_fail_usage(error, "give -z or --nominal, not both");
    if (app->scenario_path && problem->uncertain.count == 0)
        return px_fail_usage(error, "%s declares nothing uncertain, so -z would change nothing",
                             problem->file);
    if (app->weight && !app->scenario_path)
        return px_fail_usage(error, "--weight names a column of the scenarios; give them with -z");
    if (certify && (app->nominal || app->scenario_path || px_app_simulates(app)))
        return px_fail_usage(error, "--certify proves a bound on formulas over the uncertain "
                                    "factors' whole ranges; leave out -z, --nominal and --exec");
    if (!certify && app->proof_budget > 0)
        return px_fail_usage(error, "--certify-budget needs --certify");
    return px_simulator_check(&app->simulator, error) &&
           px_app_check_kept_file(app, "exec-log", app->simulator.log_path, error);
}

bool px_app_simulates(const px_app *app)
{
    return app->simulator.filter || app->simulator.each;
}

static bool load_scenarios(px_app *app, const px_problem *problem, bool has_other_input,
                           px_conditions *conditions, px_error *error)
{
    const px_reader_options detected = {.monitor = &app->console.monitor};
    if (px_conditions_load(conditions, problem, app->scenario_path, app->weight,
                           has_other_input ? &detected : &app->reading, error))
        return true;
    if (has_other_input && strstr(error->message, " --")) {
        const px_error cause = *error;
        px_error_set(error, cause.status,
                     "%s (here such options are for the candidates only, so "
                     "change the file)",
                     cause.message);
    }
    return false;
}

bool px_app_load_conditions(px_app *app, const px_problem *problem, bool has_other_input,
                            px_conditions *conditions, px_error *error)
{
    if (!check_options(app, problem, error))
        return false;
    app->simulator.hides_launcher = app->spreads;
    conditions->simulator = px_app_simulates(app) ? &app->simulator : NULL;
    conditions->seed = app->seed;
    conditions->tolerance = app->tolerance;
    conditions->proof_budget = app->proof_budget > 0 ? app->proof_budget : PX_PROOF_BUDGET;
    px_cluster *cluster = app->compute.cluster;
    if (app->scenario_path)
        return (!px_is_first_rank(cluster) ||
                load_scenarios(app, problem, has_other_input, conditions, error)) &&
               px_brief_deputies(cluster, &conditions->scenarios, error) &&
               px_brief_deputies(cluster, &conditions->weights, error);
    const bool box = app->tolerance > 0 || (problem->uncertain.count > 0 && !app->nominal);
    return box || px_nominal_scenario(problem, &conditions->scenarios, error);
}
