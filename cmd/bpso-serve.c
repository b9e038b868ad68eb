/* bpso-serve: designs a network with the cores of whatever devices open a link. */
#include "cli/serving.h"

enum { MOST_QUORUM = 4096 };

/* Here the limits make a batch, and there is none by default. */
static void reword(px_option *option)
{
    for (; option->name; option++) {
        if (strcmp(option->name, "time") == 0)
            option->help = "search for so long, write the flows, and end";
        else if (strcmp(option->name, "iterations") == 0)
            option->help = "the same, once the particles have moved N times on average";
    }
}

static bool writes_no_flows(const px_app *app, const void *given)
{
    const px_serving_request *request = given;
    return !px_planning_wants_search(app, &request->planning);
}

int main(int argc, char **argv)
{
    static const char *const methods[] = {
        [PX_DESIGN_HYBRID] = "hybrid", [PX_DESIGN_BPSO] = "bpso", NULL};
    px_serving_request request = {.quorum = PX_NO_QUORUM};
    px_option network_options[PX_PLANNING_OPTIONS];
    px_planning_options(&request.planning, network_options);
    reword(network_options);
    const px_option options[] = {
        {0, "listen", "HOST:PORT", "listen there (default: " PX_DEFAULT_ADDRESS "); port 0 is any",
         .text = &request.address},
        {0, "lan", NULL, "let other machines in: listen on " PX_LAN_ADDRESS,
         .flag = &request.is_on_lan},
        {0, "particles", "TYPE=N,...",
         "for each device (default: desktop=8,laptop=4,tablet=2,phone=1)",
         .text = &request.allowances},
        {0, "wait", "N", "start once N workers have joined (default: 1, with a limit)",
         .count = &request.quorum, .most = MOST_QUORUM},
        {0, "method", NULL, "an annealing swarm (default), or the classic one",
         .choice = &request.planning.method, .choices = methods},
        {0}};
    const px_tool tool = {
        .name = "bpso-serve",
        .operands = "[FILE]...",
        .summary = "Design a network with the cores of every browser that opens a link.",
        .example = "bpso-serve --lan --wait 3 --time 60 network.csv -o flows.csv",
        .takes = PX_TAKES_DIALECT | PX_TAKES_SOURCE | PX_TAKES_SEED | PX_TAKES_EXCEL,
        .options = options,
        .network_options = network_options,
        .skips_first_output = writes_no_flows,
        .run = px_serve,
        .settings = &request};
    return px_tool_main(&tool, argc, argv);
}
