/* The first rank alone reads the network and writes the answer. The others lend their particles. */
#include "cli/planning.h"
#include "cli/ranks.h"
#include "cli/signals.h"
#include "cluster/collective.h"
#include "cluster/launch.h"

px_bridge *px_planning_fork_early(char **arguments)
{
    const px_launch_place launch = px_launch_place_here();
    if (launch.rank > 0 || launch.count == 1 || !px_mentions_mpi(arguments))
        return NULL;
    px_error unheard; /* if GLPK is needed after all, the next attempt will tell */
    return px_bridge_new(&unheard);
}

/* Copies the first rank's digraph into the zeroed ones of the others. */
static bool hand_out(px_cluster *cluster, px_digraph *d, px_error *error)
{
    size_t counts[] = {d->node_count, d->arc_count, d->scenario_count};
    if (!px_cluster_broadcast(cluster, 0, counts, sizeof counts, error))
        return false;
    const size_t nodes = counts[0], arcs = counts[1], scenarios = counts[2];
    if (!px_is_first_rank(cluster)) {
        *d = (px_digraph){.node_count = nodes, .arc_count = arcs, .scenario_count = scenarios};
        if (!px_digraph_allocate(d, error))
            return false;
    }
    const struct {
        void *values;
        size_t size;
    } arrays[] = {{d->tails, arcs * sizeof *d->tails},
                  {d->heads, arcs * sizeof *d->heads},
                  {d->fees, arcs * sizeof *d->fees},
                  {d->costs, arcs * sizeof *d->costs},
                  {d->capacities, scenarios * arcs * sizeof *d->capacities},
                  {d->supplies, scenarios * nodes * sizeof *d->supplies}};
    for (size_t i = 0; i < PX_LENGTH(arrays); i++) {
        if (!px_cluster_broadcast(cluster, 0, arrays[i].values, arrays[i].size, error))
            return false;
    }
    return true;
}

static bool search_together(px_planning *p, px_error *error)
{
    return px_design_search(&p->design, &p->reduction.digraph, &p->settings,
                            &p->app->console.monitor, error) &&
           px_share_stop_signal(p->settings.cluster, error);
}

bool px_planning_search(px_planning *p, px_error *error)
{
    return hand_out(p->settings.cluster, &p->reduction.digraph, error) && search_together(p, error);
}

bool px_planning_assist(px_planning *p, px_error *error)
{
    px_planning_start_clock(p);
    px_defer_signals();
    if (!hand_out(p->settings.cluster, &p->reduction.digraph, error))
        return false;
    p->design.best = px_routing_take(&p->reduction.digraph, &p->arena);
    px_compute_begin(&p->app->compute);
    const bool ok = px_arena_check(&p->arena, error) && search_together(p, error);
    px_compute_end(&p->app->compute);
    return ok;
}
