#include "cli/ranks.h"

#include "base/threads.h"
#include "cli/signals.h"
#include "cluster/collective.h"
#include "cluster/launch.h"

#include <inttypes.h>
#include <stdlib.h>

bool px_mentions_mpi(char **arguments)
{
    for (; *arguments; arguments++)
        if (strcmp(*arguments, "--mpi") == 0)
            return true;
    return false;
}

static void warn_of_copies(const px_app *app, const px_tool *tool)
{
    const px_launch_place launch = px_launch_place_here();
    if (launch.rank == 0 && launch.count > 1 && launch.count != PX_NONE)
        px_tell(&app->console.monitor, PX_NOTE,
                "launched as one of %zu ranks, each of which does all the work; %s", launch.count,
                tool->takes & PX_TAKES_MPI ? "give --mpi to share it" : "run it without mpirun");
}

bool px_app_join_ranks(px_app *app, const px_tool *tool, px_error *error)
{
    if (!app->spreads) {
        warn_of_copies(app, tool);
        return true;
    }
    if (!px_cluster_join(&app->compute.cluster, error))
        return false;
    px_cluster *cluster = app->compute.cluster;
    if (!cluster)
        return true;
    app->console.rank = px_own_rank(cluster);
    px_host_share host;
    if (!px_share_host(cluster, app->threads != 1, &host, error))
        return false;
    app->compute.host_position = host.position;
    app->shares_host = host.count > 1;
    const size_t cores = tool->has_one_working_rank ? host.all_cores : host.cores;
    if (app->threads == 0)
        app->threads = getenv("OMP_NUM_THREADS") ? px_thread_count() : cores;
    return true;
}

bool px_share_stop_signal(px_cluster *cluster, px_error *error)
{
    double number = px_stop_signal();
    if (!px_cluster_greatest(cluster, &number, 1, error))
        return false;
    px_adopt_stop_signal((int)number);
    return true;
}

bool px_app_pool_stats(px_app *app, px_error *error)
{
    px_compute *compute = &app->compute;
    if (!compute->cluster)
        return true;
    const px_traffic traffic = px_cluster_traffic(compute->cluster);
    px_tell(compute->monitor, PX_DETAIL,
            "%.3f s computing; sent %" PRIu64 " bytes in %" PRIu64 " collectives and %" PRIu64
            " letters",
            compute->seconds, traffic.bytes, traffic.collectives, traffic.letters);
    double most[] = {compute->seconds, compute->used_opencl};
    if (!px_cluster_greatest(compute->cluster, most, PX_LENGTH(most), error))
        return false;
    compute->seconds = most[0];
    compute->used_opencl = most[1] > 0;
    return true;
}
