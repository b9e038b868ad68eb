#include "flow/glpk/bridge.h"

#include "base/fork.h"
#include "flow/glpk/import.h"
#include "flow/glpk/server.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of a model, in which its first line is expected to end. */
enum { OPENING_BYTES = 1 << 14 };

struct px_bridge {
    pid_t child;
    int socket;
    const px_digraph *digraph;
    px_routing best, offer;
    px_bridge_news news;
    px_arena arena;
};

/* It keeps our descriptors, since a model may read from /dev/stdin and its like. */
static bool fork_child(px_bridge *bridge, px_error *error)
{
    const pid_t parent = getpid();
    bridge->child = px_fork_linked(SOCK_STREAM, &bridge->socket);
    if (bridge->child == 0)
        px_glpk_serve(bridge->socket, parent);
    return bridge->child > 0 || px_glpk_cannot_start(errno, error);
}

px_bridge *px_bridge_new(px_error *error)
{
    px_bridge *bridge = px_allocate(sizeof *bridge, error);
    if (!bridge)
        return NULL;
    if (fork_child(bridge, error))
        return bridge;
    px_bridge_free(bridge);
    return NULL;
}

void px_bridge_free(px_bridge *bridge)
{
    if (!bridge)
        return;
    px_end_process(bridge->child);
    if (bridge->socket >= 0)
        close(bridge->socket);
    px_arena_free(&bridge->arena);
    free(bridge);
}

/* Only a regular file can be read twice. */
static bool check_start(const char *path, px_error *error)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return true;
    char bytes[OPENING_BYTES];
    const px_span start = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    return px_check_model_start(path, start, error);
}

static bool name_file(char name[PATH_MAX], const char *path, px_error *error)
{
    if (access(path, R_OK) != 0)
        return px_fail(error, "%s: cannot read: %s", path, strerror(errno));
    snprintf(name, PATH_MAX, "%s", path);
    return check_start(path, error);
}

bool px_bridge_import(px_bridge *bridge, const char *path, const char *data, px_network *network,
                      const px_monitor *monitor, px_error *error)
{
    px_glpk_request request = {.task = PX_READ_MODEL};
    if (!name_file(request.model, path, error) || (data && !name_file(request.data, data, error)) ||
        !PX_LINK(px_link_out(bridge->socket), &request, 1, error))
        return false;
    while (!px_link_hears(bridge->socket, PX_IMPORT_WAIT)) {
        if (!px_progress(monitor, NAN, "reading the model"))
            return px_fail_infeasible(error, "%s: stopped before GLPK had read it", path);
    }
    return px_receive_model(bridge->socket, path, network, monitor, error);
}

bool px_bridge_solve(px_bridge *bridge, const px_digraph *digraph, const px_routing *start,
                     px_error *error)
{
    px_arena_free(&bridge->arena);
    bridge->digraph = digraph;
    bridge->best = px_routing_take(digraph, &bridge->arena);
    bridge->offer = px_routing_take(digraph, &bridge->arena);
    bridge->news = (px_bridge_news){.best = &bridge->best, .bound = -INFINITY};
    if (!px_arena_check(&bridge->arena, error))
        return false;
    px_routing_copy(digraph, &bridge->best, start);

    const px_link out = px_link_out(bridge->socket);
    px_glpk_request request = {.task = PX_SOLVE};
    px_digraph sent = *digraph;
    return PX_LINK(out, &request, 1, error) && px_link_digraph(out, &sent, error) &&
           px_link_flows(out, digraph, start->flows, error);
}

/* If the child has died, its search has ended, and what it reported earlier still stands. */
static bool take_report(px_bridge *bridge, px_error *error)
{
    const px_link in = px_link_in(bridge->socket);
    px_routing *offer = &bridge->offer;
    px_glpk_report report;
    px_error death;
    if (!PX_LINK(in, &report, 1, &death) ||
        (report.has_flows && !px_link_flows(in, bridge->digraph, offer->flows, &death))) {
        bridge->news.has_ended = true;
        return true;
    }
    if (report.has_flows) {
        if (!px_routing_check(bridge->digraph, offer->flows, error))
            return px_fail_within(error, "GLPK's routing: ");
        offer->cost = px_routing_cost(bridge->digraph, offer->flows);
        px_routing_keep(bridge->digraph, &bridge->best, offer);
    }
    bridge->news = (px_bridge_news){&bridge->best, report.bound, report.nodes, report.is_last};
    return true;
}

bool px_bridge_wait(px_bridge *bridge, double seconds, px_bridge_news *news, bool *is_fresh,
                    px_error *error)
{
    *is_fresh = !bridge->news.has_ended && px_link_hears(bridge->socket, seconds);
    if (*is_fresh && !take_report(bridge, error))
        return false;
    *news = bridge->news;
    return true;
}
