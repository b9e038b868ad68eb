/* bpso-fcnf: designs a network whose arcs have fixed charges. */
#include "cli/planning.h"

enum { MOST_PARTICLES = 100000 };

static bool run(px_app *app, const void *request, px_error *error)
{
    PX_AUTO(px_planning) p = {.app = app, .request = request};
    if (!px_is_first_rank(app->compute.cluster))
        return !px_planning_wants_search(&p) || px_planning_assist(&p, error);
    if (!px_planning_load(&p, error))
        return false;
    if (!px_planning_wants_search(&p))
        return true;
    px_compute_begin(&app->compute);
    const bool found = px_planning_start(&p, error) && px_planning_search(&p, error);
    px_compute_end(&app->compute);
    return found && px_planning_finish(&p, error);
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {[PX_DESIGN_HYBRID] = "hybrid",
                                          [PX_DESIGN_BPSO] = "bpso",
                                          [PX_DESIGN_EXACT] = "exact",
                                          NULL};
    px_planning_request request;
    px_option network_options[PX_PLANNING_OPTIONS];
    px_planning_options(&request, network_options);
    PX_AUTO_POINTER(px_bridge) early_bridge = px_planning_fork_early(argv);
    request.early_bridge = early_bridge;
    const px_option options[] = {{0, "method", NULL,
                                  "an annealing swarm (default), the classic one, or GLPK",
                                  .choice = &request.method, .choices = methods},
                                 {0, "particles", "N", "give the swarm N particles",
                                  .count = &request.particles, .least = 1, .most = MOST_PARTICLES},
                                 {0}};
    const px_tool tool = {
        .name = "bpso-fcnf",
        .operands = "[FILE]...",
        .summary = "Choose the arcs of a network to open, and what each carries.",
        .example = "fcnf-generate --nodes 3 --periods 2 | bpso-fcnf --time 1 > flows.csv",
        .takes = PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_SEED | PX_TAKES_EXCEL | PX_TAKES_MPI,
        .options = options,
        .network_options = network_options,
        .run = run,
        .settings = &request};
    return px_tool_main(&tool, argc, argv);
}
