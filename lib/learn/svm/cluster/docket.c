#include "learn/svm/cluster/docket.h"

#include "learn/svm/cluster/plan.h"

bool px_docket_open(px_docket *docket, px_assignment *const *queue, size_t count,
                    const px_points *points, px_cluster *cluster, px_error *error)
{
    *docket = (px_docket){.queue = queue,
                          .count = count,
                          .failure = PX_NONE,
                          .cluster = cluster,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    docket->is_own = PX_NEW(&docket->arena, bool, count);
    docket->bundle_ends = PX_NEW(&docket->arena, size_t, count);
    if (!px_arena_check(&docket->arena, error))
        return false;
    const size_t bundles =
        px_bundle_machines(queue, count, points, px_rank_count(cluster), docket->bundle_ends);
    docket->dealer = px_dealer_open(cluster, bundles, error);
    return docket->dealer;
}

/* Leaves the hand empty if there is none. */
static bool take_bundle(px_docket *docket, px_error *error)
{
    size_t bundle;
    docket->next = docket->end = 0;
    if (!px_dealer_next(docket->dealer, &bundle, error))
        return false;
    if (bundle != PX_NONE) {
        docket->next = bundle > 0 ? docket->bundle_ends[bundle - 1] : 0;
        docket->end = docket->bundle_ends[bundle];
    }
    return true;
}

bool px_docket_next(px_docket *docket, size_t *place, px_error *error)
{
    pthread_mutex_lock(&docket->lock);
    const bool ok = docket->next < docket->end || take_bundle(docket, error);
    *place = docket->next < docket->end ? docket->next++ : PX_NONE;
    if (*place != PX_NONE)
        docket->is_own[*place] = true;
    pthread_mutex_unlock(&docket->lock);
    return ok;
}

void px_docket_fail(px_docket *docket, size_t place, const px_error *reason)
{
    pthread_mutex_lock(&docket->lock);
    if (place < docket->failure) {
        docket->failure = place;
        docket->reason = *reason;
    }
    /* Taking all the work that is left stops the others. */
    px_error ignored;
    while (take_bundle(docket, &ignored) && docket->end > 0)
        continue;
    pthread_mutex_unlock(&docket->lock);
}

bool px_docket_check(const px_docket *docket, px_error *error)
{
    if (docket->failure != PX_NONE)
        *error = docket->reason;
    return docket->failure == PX_NONE;
}

void px_docket_free(px_docket *docket)
{
    px_dealer_free(docket->dealer);
    px_arena_free(&docket->arena);
}
