/* bpso-fcnf: designs a network whose arcs have fixed charges. */
#include "cli/joining.h"

enum { MOST_PARTICLES = 100000 };

typedef struct {
    px_planning_request request;
    const char *link, *name;
} settings;

static bool plan(px_app *app, const px_planning_request *request, px_error *error)
{
    PX_AUTO(px_planning) p = {.app = app, .request = request};
    if (!px_is_first_rank(app->compute.cluster))
        return !px_planning_wants_search(app, request) || px_planning_assist(&p, error);
    if (!px_planning_load(&p, error))
        return false;
    if (!px_planning_wants_search(app, request))
        return true;
    px_compute_begin(&app->compute);
    const bool found = px_planning_start(&p, error) && px_planning_search(&p, error);
    px_compute_end(&app->compute);
    return found && px_planning_finish(&p, error);
}

static bool run(px_app *app, const void *given, px_error *error)
{
    const settings *s = given;
    if (s->link)
        return px_join_swarm(app, &s->request, s->link, s->name, error);
    return s->name ? px_fail_usage(error, "--name needs --join") : plan(app, &s->request, error);
}

static bool writes_no_flows(const px_app *app, const void *given)
{
    const settings *s = given;
    return s->link || !px_planning_wants_search(app, &s->request);
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {[PX_DESIGN_HYBRID] = "hybrid",
                                          [PX_DESIGN_BPSO] = "bpso",
                                          [PX_DESIGN_EXACT] = "exact",
                                          NULL};
    settings s = {0};
    px_option network_options[PX_PLANNING_OPTIONS];
    px_planning_options(&s.request, network_options);
    PX_AUTO_POINTER(px_bridge) early_bridge = px_planning_fork_early(argv);
    s.request.early_bridge = early_bridge;
    const px_option options[] = {
        {0, "method", NULL, "an annealing swarm (default), the classic one, or GLPK",
         .choice = &s.request.method, .choices = methods},
        {0, "particles", "N", "give the swarm N particles", .count = &s.request.particles,
         .least = 1, .most = MOST_PARTICLES},
        {0, "join", "URL", "work for the bpso-serve that has this join link", .text = &s.link},
        {0, "name", "TEXT", "join under this name (default: the host's)", .text = &s.name},
        {0}};
    const px_tool tool = {
        .name = "bpso-fcnf",
        .operands = "[FILE]...",
        .summary = "Choose the arcs of a network to open, and what each carries.",
        .example = "fcnf-generate --nodes 3 --periods 2 | bpso-fcnf --time 1 > flows.csv",
        .takes = PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_SEED | PX_TAKES_EXCEL | PX_TAKES_MPI,
        .options = options,
        .network_options = network_options,
        .skips_first_output = writes_no_flows,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
