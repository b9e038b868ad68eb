#include "cluster/launch.h"

#include "base/threads.h"
#include "cluster/collective.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

px_launch_place px_launch_place_here(void)
{
    static const struct {
        const char *rank, *count;
    } launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                     {"PMI_RANK", "PMI_SIZE"},
                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < PX_LENGTH(launchers); i++) {
        const char *rank = getenv(launchers[i].rank), *count = getenv(launchers[i].count);
        if (rank && count)
            return (px_launch_place){strtoul(rank, NULL, 10), px_max(1, strtoul(count, NULL, 10))};
    }
    const char *rank = getenv("PMIX_RANK");
    return rank ? (px_launch_place){strtoul(rank, NULL, 10), PX_NONE} : (px_launch_place){0, 1};
}

/* mpirun hands on its options as settings of these names. */
static bool is_bound_by_default(void)
{
    static const char *const choices[] = {"OMPI_MCA_hwloc_base_", "OMPI_MCA_rmaps_base_mapping",
                                          "OMPI_MCA_rmaps_base_cpus", "OMPI_MCA_rmaps_rank_file",
                                          "OMPI_MCA_orte_rankfile"};
    for (char **setting = environ; *setting; setting++)
        for (size_t i = 0; i < PX_LENGTH(choices); i++)
            if (px_span_starts(px_span_of(*setting), choices[i]))
                return false;
    return getenv("OMPI_MCA_orte_bound_at_launch");
}

/* The kernel keeps to the cores of the job's control group. */
static void unbind(void)
{
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
}

typedef struct {
    char host[HOST_NAME_MAX + 1];
    cpu_set_t cores;
} seat;

bool px_share_host(px_cluster *cluster, bool wants_threads, px_host_share *share, px_error *error)
{
    enum { SMALL_JOB = 2 }; /* in larger ones, mpirun binds each rank to a whole socket */
    const size_t count = px_rank_count(cluster);
    if (wants_threads && count <= SMALL_JOB && is_bound_by_default())
        unbind();

    PX_AUTO(px_arena) scratch = {0};
    seat own = {0}, *seats = PX_NEW(&scratch, seat, count);
    gethostname(own.host, HOST_NAME_MAX);
    sched_getaffinity(0, sizeof own.cores, &own.cores);
    if (!px_arena_check(&scratch, error) ||
        !px_cluster_gather(cluster, &own, sizeof own, seats, error))
        return false;

    size_t rivals = 0;
    *share = (px_host_share){0};
    for (size_t rank = 0; rank < count; rank++) {
        if (strcmp(seats[rank].host, own.host) != 0)
            continue;
        cpu_set_t common;
        CPU_AND(&common, &own.cores, &seats[rank].cores);
        rivals += rank == px_own_rank(cluster) || CPU_COUNT(&common) > 0;
        share->position += rank < px_own_rank(cluster);
        share->count++;
    }
    const size_t usable = (size_t)CPU_COUNT(&own.cores), cores = usable / px_max(1, rivals);
    const size_t quota = px_quota_cores() / px_max(1, share->count);
    share->cores = px_max(1, px_min(px_min(cores, quota), PX_MOST_THREADS));
    share->all_cores = px_max(1, px_min(px_min(usable, px_quota_cores()), PX_MOST_THREADS));
    return true;
}
