#include "cluster/state.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cluster/launch.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

bool px_cluster_join(px_cluster **cluster, px_error *error)
{
    const px_launch_place launch = px_launch_place_here();
    if (launch.count == 1)
        return true;
    size_t rank, count;
    const px_wire *wire = px_wire_open(&rank, &count, error);
    if (!wire)
        return false;
    if (count == 1) {
        wire->close();
        return launch.count == PX_NONE ||
               px_fail(error,
                       "%zu copies were launched, but MPI does not join them; use Open MPI's "
                       "mpirun, or srun --mpi=pmix",
                       launch.count);
    }
    px_cluster *joined = malloc(sizeof *joined);
    uint64_t *sent = calloc(count, sizeof *sent);
    if (!joined || !sent) {
        free(joined);
        free(sent);
        return px_fail_memory(error); /* the launcher ends a job whose rank goes without a word */
    }
    *joined = (px_cluster){.wire = wire,
                           .rank = rank,
                           .count = count,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .sent = sent};
    *cluster = joined;
    return true;
}

size_t px_own_rank(const px_cluster *cluster)
{
    return cluster ? cluster->rank : 0;
}

size_t px_rank_count(const px_cluster *cluster)
{
    return cluster ? cluster->count : 1;
}

px_traffic px_cluster_traffic(const px_cluster *cluster)
{
    return cluster ? cluster->traffic : (px_traffic){0};
}

/* MPI would spin, on a core that a simulator or another rank may need. */
void px_cluster_pause(double start)
{
    static const double EAGER = 1e-3, LONGEST_SLEEP = 1e-3, SHARE = 1.0 / 64; /* seconds */
    const double waited = px_now() - start;
    if (waited < EAGER)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * fmin(waited * SHARE, LONGEST_SLEEP))},
                  NULL);
}

bool px_cluster_echo(px_cluster *cluster, px_error *error)
{
    cluster->is_alarmed = true;
    return px_fail(error, "another rank has failed");
}

/* Wakes the ranks that wait for a letter, and so would miss the roll call. */
static void raise_alarm(px_cluster *cluster)
{
    px_error error;
    for (size_t rank = 0; rank < cluster->count; rank++)
        if (rank != cluster->rank &&
            !px_send_tagged(cluster, rank, PX_TAG_ALARM, (px_span){0}, &error))
            cluster->wire->abort((int)error.status);
}

bool px_cluster_conclude(px_cluster *cluster, bool ok, px_error *error)
{
    if (!cluster)
        return ok;
    bool is_cause = !ok && !cluster->is_alarmed;
    if (is_cause && !cluster->is_broken)
        raise_alarm(cluster);
    px_error heard;
    if (px_call_last_roll(cluster, !ok, &heard))
        return true;
    if (ok) {
        *error = heard;
        is_cause = !cluster->is_alarmed;
    }
    double cause = (double)(cluster->rank + (is_cause ? 0 : cluster->count));
    cluster->wire->reduce(&cause, 1, PX_WIRE_DOUBLE, PX_WIRE_LEAST);
    cluster->wire->broadcast((size_t)cause % cluster->count, error, sizeof *error);
    return false;
}

void px_cluster_leave(px_cluster *cluster)
{
    if (!cluster)
        return;
    px_drop_letters(cluster);
    cluster->wire->close();
    free(cluster->sent);
    free(cluster);
}
