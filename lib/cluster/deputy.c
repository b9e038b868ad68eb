#include "cluster/deputy.h"

#include "base/clock.h"
#include "cluster/collective.h"
#include "cluster/state.h"

bool px_brief_deputies(px_cluster *cluster, px_matrix *matrix, px_error *error)
{
    size_t shape[] = {matrix->rows, matrix->columns};
    return !cluster || (px_cluster_broadcast(cluster, 0, shape, sizeof shape, error) &&
                        px_matrix_resize(matrix, shape[0], shape[1], error) &&
                        px_cluster_broadcast(cluster, 0, matrix->values,
                                             shape[0] * shape[1] * sizeof(double), error));
}

bool px_tell_deputies(px_cluster *cluster, px_span order, px_error *error)
{
    for (size_t rank = 1; rank < px_rank_count(cluster); rank++)
        if (!px_cluster_send(cluster, rank, order, error))
            return false;
    return true;
}

bool px_poll_order(px_cluster *cluster, const px_monitor *monitor, px_letter *order,
                   px_error *error)
{
    if (!cluster->has_requested_stop && !px_progress(monitor, NAN, "serving")) {
        cluster->has_requested_stop = true;
        if (!px_send_tagged(cluster, 0, PX_TAG_STOP, (px_span){0}, error))
            return false;
    }
    return px_cluster_poll(cluster, 0, order, error);
}

bool px_await_order(px_cluster *cluster, const px_monitor *monitor, px_letter *order,
                    px_error *error)
{
    for (const double start = px_now(); px_poll_order(cluster, monitor, order, error);
         px_cluster_pause(start))
        if (order->sender != PX_NONE)
            return true;
    return false;
}

/* The request stays unread, so that every later call finds it too. */
bool px_is_stop_requested(px_cluster *cluster)
{
    if (!cluster)
        return false;
    px_wire_envelope request;
    pthread_mutex_lock(&cluster->lock);
    const bool has_come = cluster->wire->probe(PX_NONE, PX_TAG_STOP, &request);
    pthread_mutex_unlock(&cluster->lock);
    return has_come;
}
