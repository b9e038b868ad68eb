#include "cluster/lender.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/memory.h"
#include "cluster/parcel.h"
#include "cluster/state.h"

#include <stdatomic.h>
#include <stdlib.h>

struct px_lender {
    px_cluster *cluster;
    const int *descriptors;
    pthread_t server;
    atomic_bool is_closing;
};

/* A failure to read is the borrower's to report. */
static bool answer(const px_lender *lender, const px_letter *request, px_text *reply,
                   px_error *error)
{
    px_span body = px_text_span(&request->body);
    px_loan loan;
    reply->length = 0;
    if (!PX_UNPACK(&body, &loan, 1, error) ||
        !px_read_at(lender->descriptors[loan.file], loan.offset, loan.count, reply))
        reply->length = 0;
    return px_send_tagged(lender->cluster, request->sender, PX_TAG_LOAN, px_text_span(reply),
                          error) ||
           px_send_tagged(lender->cluster, request->sender, PX_TAG_LOAN, (px_span){0}, error);
}

/* Polling fails once some rank has failed, and then no borrower waits any longer. */
static void *serve(void *context)
{
    const px_lender *lender = context;
    PX_AUTO(px_letter) request = {0};
    PX_AUTO(px_text) reply = {0};
    px_error error;
    double idle_since = px_now();
    while (!lender->is_closing &&
           px_poll_tagged(lender->cluster, PX_NONE, PX_TAG_BORROW, &request, &error)) {
        if (request.sender == PX_NONE)
            px_cluster_pause(idle_since);
        else if (answer(lender, &request, &reply, &error))
            idle_since = px_now();
        else
            lender->cluster->wire->abort((int)error.status);
    }
    return NULL;
}

px_lender *px_lender_open(px_cluster *cluster, const int *descriptors, px_error *error)
{
    px_lender *lender = px_allocate(sizeof *lender, error);
    if (!lender)
        return NULL;
    lender->cluster = cluster;
    lender->descriptors = descriptors;
    const int code = pthread_create(&lender->server, NULL, serve, lender);
    if (code == 0)
        return lender;
    px_error_set(error, PX_FAILED, "cannot start a thread: %s", strerror(code));
    free(lender);
    return NULL;
}

void px_lender_free(px_lender *lender)
{
    if (!lender)
        return;
    lender->is_closing = true;
    pthread_join(lender->server, NULL);
    free(lender);
}

bool px_borrow(px_cluster *cluster, px_loan loan, px_text *text, px_error *error)
{
    PX_AUTO(px_letter) reply = {0};
    if (!px_send_tagged(cluster, 0, PX_TAG_BORROW, (px_span){(const char *)&loan, sizeof loan},
                        error) ||
        !px_receive_tagged(cluster, 0, PX_TAG_LOAN, &reply, error))
        return false;
    px_text_add(text, px_text_span(&reply.body));
    return px_text_check(text, error);
}
