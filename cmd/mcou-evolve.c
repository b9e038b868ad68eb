/* mcou-evolve: finds the front of a problem's worst cases. */
#include "cli/app.h"
#include "cli/signals.h"
#include "mcou/population.h"
#include "mcou/search.h"

enum { DEFAULT_POPULATION = 100, DEFAULT_GENERATIONS = 250, LARGEST_POPULATION = 100000000 };

typedef struct {
    uint64_t population;
    px_budget budget;
    const char *init_path, *history_path, *checkpoint_path;
} settings;

static bool search_and_write(px_app *app, px_search *search, const px_matrix *initial,
                             px_error *error)
{
    PX_AUTO(px_matrix) front = {0};
    px_defer_signals();
    app->console.deputies = app->compute.cluster;
    px_compute_begin(&app->compute);
    const bool found = px_search_run(search, initial, error) &&
                       px_search_front(search, &app->writer, &front, error);
    px_compute_end(&app->compute);
    if (!found)
        return false;

    app->rows = search->evolution.judged;
    if (px_stop_signal() || search->has_outage)
        px_tell(
            &app->console.monitor, PX_NOTE, "stopped after generation %zu; its front goes to %s%s",
            search->evolution.generation, app->outputs->name, app->outputs->path ? ".partial" : "");
    if (!px_app_write(app, NULL, &front, error))
        return false;
    app->is_partial = search->has_outage;
    return !search->has_outage ||
           px_fail(error, "every case of the last generations has failed; see to the simulator");
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(px_conditions) conditions = {0};
    PX_AUTO(px_matrix) initial = {0};
    PX_AUTO(px_writer) history = {.excel = app->writer.excel};
    PX_AUTO(px_search) search = {.problem = &problem,
                                 .conditions = &conditions,
                                 .population = s->population,
                                 .seed = app->seed,
                                 .budget = s->budget,
                                 .witnesses = app->witness,
                                 .checkpoint = s->checkpoint_path,
                                 .history = s->history_path ? &history : NULL,
                                 .compute = &app->compute};
    if (s->budget.generations == 0 && s->budget.evaluations == 0 && s->budget.seconds == 0)
        search.budget.generations = DEFAULT_GENERATIONS;
    if (!px_app_open_output(app, s->history_path, &history.output, error) ||
        !px_app_check_kept_file(app, "checkpoint", s->checkpoint_path, error) ||
        !px_app_load_problem(app, &problem, error) ||
        !px_app_load_conditions(app, &problem, s->init_path, &conditions, error))
        return false;
    if (!px_is_first_rank(app->compute.cluster)) {
        px_defer_signals();
        return px_search_serve(&search, error);
    }
    return (!s->init_path || px_load_factors(s->init_path, &app->reading, &problem.variables,
                                             PX_MUST_FIT, &initial, error)) &&
           search_and_write(app, &search, &initial, error) &&
           px_dismiss_deputies(app->compute.cluster, error);
}

int main(int argc, char **argv)
{
    settings s = {.population = DEFAULT_POPULATION};
    const px_option options[] = {
        {'n', "population", "N", "keep N designs (default: 100)", .count = &s.population,
         .least = 1, .most = LARGEST_POPULATION},
        {'g', "generations", "N",
         "stop after N generations (default: 250, if no other limit is given)",
         .count = &s.budget.generations, .least = 1, .most = UINT32_MAX},
        {0, "evaluations", "N", "stop within N runs of a candidate in a scenario",
         .count = &s.budget.evaluations, .least = 1, .most = UINT64_MAX},
        {0, "time", "SECONDS", "stop with the generation in which this time runs out",
         .positive = &s.budget.seconds},
        {0, "init", "FILE", "start from the designs in FILE", .text = &s.init_path},
        {0, "history", "FILE", "write every generation to FILE", .text = &s.history_path},
        {0, "checkpoint", "FILE", "save the search to FILE as it goes, and resume it from there",
         .text = &s.checkpoint_path},
        {0}};
    const px_tool tool = {.name = "mcou-evolve",
                          .operands = "",
                          .summary = "Find the designs whose worst case nothing beats.",
                          .example =
                              "mcou-evolve -p quadratic.mcou -z z.csv -n 1000 -g 10 > front.csv",
                          .takes = PX_TAKES_PROBLEM | PX_TAKES_SCENARIOS | PX_TAKES_DIALECT |
                                   PX_TAKES_DEVICE | PX_TAKES_SEED | PX_TAKES_EXCEL | PX_TAKES_MPI,
                          .options = options,
                          .run = run,
                          .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
