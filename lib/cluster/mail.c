#include "cluster/state.h"

#include "base/clock.h"
#include "base/memory.h"

#include <stdlib.h>

struct px_outgoing {
    struct px_outgoing *next;
    px_wire_request request;
    char body[];
};

/* Forgets the letters that have left, and says whether all have. */
static bool sweep_outbox(px_cluster *cluster)
{
    for (struct px_outgoing **link = &cluster->outbox, *letter; (letter = *link);) {
        if (cluster->wire->is_done(letter->request)) {
            *link = letter->next;
            free(letter);
        } else {
            link = &letter->next;
        }
    }
    return !cluster->outbox;
}

/* An alarm stays unread, so that every thread and every later call finds it. */
static bool check_alarms(px_cluster *cluster, px_error *error)
{
    px_wire_envelope alarm;
    if (cluster->is_broken || cluster->wire->probe(PX_NONE, PX_TAG_ALARM, &alarm))
        return px_cluster_echo(cluster, error);
    return true;
}

bool px_send_tagged(px_cluster *cluster, size_t to, px_tag tag, px_span body, px_error *error)
{
    if (body.length > PX_WIRE_MOST)
        return px_fail(error, "cannot send %zu MiB to another rank at once; the limit is 2 GiB",
                       body.length >> 20);
    struct px_outgoing *letter = malloc(sizeof *letter + body.length);
    if (!letter)
        return px_fail_memory(error);
    if (body.length > 0)
        memcpy(letter->body, body.bytes, body.length);

    pthread_mutex_lock(&cluster->lock);
    letter->request = cluster->wire->start_send(to, (int)tag, (px_span){letter->body, body.length});
    letter->next = cluster->outbox;
    cluster->outbox = letter;
    cluster->sent[to]++;
    cluster->traffic.letters++;
    cluster->traffic.bytes += body.length;
    sweep_outbox(cluster);
    pthread_mutex_unlock(&cluster->lock);
    return true;
}

static bool take_letter(px_cluster *cluster, size_t from, px_tag tag, px_letter *letter,
                        px_error *error)
{
    px_wire_envelope envelope;
    letter->sender = PX_NONE;
    letter->body.length = 0;
    if (!cluster->wire->probe(from, (int)tag, &envelope))
        return true;
    char *room = px_text_room(&letter->body, envelope.size + 1);
    if (!room)
        return px_fail_memory(error);
    cluster->wire->receive(envelope, (int)tag, room);
    cluster->received++;
    letter->sender = envelope.sender;
    letter->body.length = envelope.size;
    return true;
}

bool px_poll_tagged(px_cluster *cluster, size_t from, px_tag tag, px_letter *letter,
                    px_error *error)
{
    pthread_mutex_lock(&cluster->lock);
    sweep_outbox(cluster);
    const bool ok = take_letter(cluster, from, tag, letter, error) &&
                    (letter->sender != PX_NONE || check_alarms(cluster, error));
    pthread_mutex_unlock(&cluster->lock);
    return ok;
}

bool px_receive_tagged(px_cluster *cluster, size_t from, px_tag tag, px_letter *letter,
                       px_error *error)
{
    for (const double start = px_now(); px_poll_tagged(cluster, from, tag, letter, error);
         px_cluster_pause(start))
        if (letter->sender != PX_NONE)
            return true;
    return false;
}

bool px_cluster_send(px_cluster *cluster, size_t to, px_span body, px_error *error)
{
    return px_send_tagged(cluster, to, PX_TAG_LETTER, body, error);
}

bool px_cluster_flush(px_cluster *cluster, px_error *error)
{
    for (const double start = px_now(); cluster; px_cluster_pause(start)) {
        pthread_mutex_lock(&cluster->lock);
        const bool is_empty = sweep_outbox(cluster), ok = check_alarms(cluster, error);
        pthread_mutex_unlock(&cluster->lock);
        if (is_empty || !ok)
            return ok;
    }
    return true;
}

bool px_cluster_poll(px_cluster *cluster, size_t from, px_letter *letter, px_error *error)
{
    letter->sender = PX_NONE;
    return !cluster || px_poll_tagged(cluster, from, PX_TAG_LETTER, letter, error);
}

bool px_cluster_receive(px_cluster *cluster, size_t from, px_letter *letter, px_error *error)
{
    return px_receive_tagged(cluster, from, PX_TAG_LETTER, letter, error);
}

void px_drop_letters(px_cluster *cluster)
{
    PX_AUTO(px_letter) letter = {0};
    px_error error;
    cluster->wire->reduce(cluster->sent, cluster->count, PX_WIRE_COUNT, PX_WIRE_SUM);
    const uint64_t due = cluster->sent[cluster->rank];
    for (const double start = px_now(); !sweep_outbox(cluster) || cluster->received < due;) {
        const uint64_t before = cluster->received;
        for (px_tag tag = 0; tag < PX_TAG_COUNT; tag++)
            if (!take_letter(cluster, PX_NONE, tag, &letter, &error))
                cluster->wire->abort((int)error.status);
        if (cluster->received == before)
            px_cluster_pause(start);
    }
}
