/* The first rank keeps the count, and a thread of its own answers the others while it works. */
#include "cluster/dealer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cluster/collective.h"
#include "cluster/parcel.h"
#include "cluster/state.h"

#include <stdatomic.h>
#include <stdlib.h>

struct px_dealer {
    px_cluster *cluster;
    size_t count;
    px_tag asking;
    atomic_bool has_begun, is_exhausted;
    atomic_size_t next; /* on the first rank */

    pthread_t server;
    bool has_server;
    atomic_bool is_closing, has_failed;
    px_error failure; /* the server's */
};

static bool answer(px_dealer *dealer, px_letter *request, px_error *error)
{
    static const struct timespec REST = {.tv_nsec = 500000};
    if (!px_poll_tagged(dealer->cluster, PX_NONE, dealer->asking, request, error))
        return false;
    if (request->sender == PX_NONE) {
        nanosleep(&REST, NULL);
        return true;
    }
    const size_t task = dealer->next++;
    return px_send_tagged(dealer->cluster, request->sender, PX_TAG_TASK,
                          (px_span){(const char *)&task, sizeof task}, error);
}

static void *serve(void *context)
{
    px_dealer *dealer = context;
    PX_AUTO(px_letter) request = {0};
    while (!dealer->is_closing && !dealer->has_failed)
        dealer->has_failed = !answer(dealer, &request, &dealer->failure);
    return NULL;
}

px_dealer *px_dealer_open(px_cluster *cluster, size_t count, px_error *error)
{
    px_dealer *dealer = px_allocate(sizeof *dealer, error);
    if (!dealer)
        return NULL;
    dealer->cluster = cluster;
    dealer->count = count;
    dealer->next = px_rank_count(cluster);
    dealer->is_exhausted = count <= px_rank_count(cluster);
    if (cluster)
        dealer->asking = cluster->dealer_count++ % 2 ? PX_TAG_ASK_ODD : PX_TAG_ASK_EVEN;
    if (!cluster || !px_is_first_rank(cluster) || dealer->is_exhausted)
        return dealer;

    const int code = pthread_create(&dealer->server, NULL, serve, dealer);
    dealer->has_server = code == 0;
    if (dealer->has_server)
        return dealer;
    px_error_set(error, PX_FAILED, "cannot start a thread: %s", strerror(code));
    px_dealer_free(dealer);
    return NULL;
}

static bool check_server(const px_dealer *dealer, px_error *error)
{
    if (!dealer->has_failed)
        return true;
    *error = dealer->failure;
    return false;
}

static bool ask(px_dealer *dealer, size_t *task, px_error *error)
{
    PX_AUTO(px_letter) reply = {0};
    if (!px_send_tagged(dealer->cluster, 0, dealer->asking, (px_span){0}, error) ||
        !px_receive_tagged(dealer->cluster, 0, PX_TAG_TASK, &reply, error))
        return false;
    px_span body = px_text_span(&reply.body);
    return PX_UNPACK(&body, task, 1, error);
}

bool px_dealer_next(px_dealer *dealer, size_t *task, px_error *error)
{
    if (!atomic_exchange(&dealer->has_begun, true))
        *task = px_own_rank(dealer->cluster);
    else if (dealer->is_exhausted)
        *task = PX_NONE;
    else if (px_is_first_rank(dealer->cluster))
        *task = dealer->next++;
    else if (!ask(dealer, task, error))
        return false;
    if (*task >= dealer->count) {
        *task = PX_NONE;
        dealer->is_exhausted = true;
    }
    return check_server(dealer, error);
}

bool px_dealer_close(px_dealer *dealer, px_error *error)
{
    bool nothing = false;
    return check_server(dealer, error) && px_cluster_any(dealer->cluster, &nothing, error);
}

void px_dealer_free(px_dealer *dealer)
{
    if (dealer && dealer->has_server) {
        dealer->is_closing = true;
        pthread_join(dealer->server, NULL);
    }
    free(dealer);
}
