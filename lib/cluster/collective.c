/*
 * MPI cannot take back a collective call, so each is preceded by a roll call, which a rank that has
 * failed answers too. Waiting is done there, asleep; the call itself then finds everyone present.
 */
#include "cluster/collective.h"

#include "base/clock.h"
#include "cluster/state.h"

typedef enum { LAST, ANY, REDUCE, BROADCAST, GATHER, GATHER_UNEVEN, KIND_COUNT } call_kind;

typedef struct {
    call_kind kind;
    size_t size; /* on which the ranks must agree */
    bool has_failed;
    bool *flag; /* raised on all if on any; or NULL */
} roll;

static bool call_roll(px_cluster *cluster, roll r, px_error *error)
{
    enum { FAILED, FLAG, MOST_CALL, LEAST_CALL, WORDS };
    const int64_t call = (int64_t)(r.size * KIND_COUNT + r.kind);
    int64_t words[WORDS] = {r.has_failed, r.flag && *r.flag, call, -call};
    pthread_mutex_lock(&cluster->lock);
    if (!cluster->is_broken) {
        px_wire_request request = cluster->wire->start_greatest(words, WORDS);
        for (const double start = px_now(); !cluster->wire->is_done(request);) {
            pthread_mutex_unlock(&cluster->lock);
            px_cluster_pause(start);
            pthread_mutex_lock(&cluster->lock);
        }
        cluster->traffic.collectives++;
        cluster->traffic.bytes += sizeof words;
    }
    bool ok = true;
    if (cluster->is_broken || words[FAILED])
        ok = px_cluster_echo(cluster, error);
    else if (words[MOST_CALL] != -words[LEAST_CALL])
        ok = px_fail(error, "the ranks are out of step; give all of them the same command, the "
                            "same files and the same build");
    cluster->is_broken = !ok;
    pthread_mutex_unlock(&cluster->lock);
    if (r.flag)
        *r.flag = words[FLAG];
    return ok;
}

bool px_call_last_roll(px_cluster *cluster, bool has_failed, px_error *error)
{
    return call_roll(cluster, (roll){.kind = LAST, .has_failed = has_failed}, error);
}

bool px_cluster_any(px_cluster *cluster, bool *flag, px_error *error)
{
    return !cluster || call_roll(cluster, (roll){.kind = ANY, .flag = flag}, error);
}

/* If all ranks are there, takes the lock for a call to which this one gives so many bytes. */
static bool enter(px_cluster *cluster, call_kind kind, size_t size, size_t given, px_error *error)
{
    if (!call_roll(cluster, (roll){.kind = kind, .size = size}, error))
        return false;
    pthread_mutex_lock(&cluster->lock);
    cluster->traffic.collectives++;
    cluster->traffic.bytes += given;
    return true;
}

static bool reduce(px_cluster *cluster, void *values, size_t count, px_wire_type type,
                   px_wire_fold fold, px_error *error)
{
    const size_t width = type == PX_WIRE_FLOAT ? sizeof(float) : sizeof(double);
    if (!cluster)
        return true;
    if (!enter(cluster, REDUCE, count * width, count * width, error))
        return false;
    for (size_t done = 0; done < count; done += PX_WIRE_MOST)
        cluster->wire->reduce((char *)values + done * width, px_min(count - done, PX_WIRE_MOST),
                              type, fold);
    pthread_mutex_unlock(&cluster->lock);
    return true;
}

bool px_cluster_add(px_cluster *cluster, double *values, size_t count, px_error *error)
{
    return reduce(cluster, values, count, PX_WIRE_DOUBLE, PX_WIRE_SUM, error);
}

bool px_cluster_add_floats(px_cluster *cluster, float *values, size_t count, px_error *error)
{
    return reduce(cluster, values, count, PX_WIRE_FLOAT, PX_WIRE_SUM, error);
}

bool px_cluster_add_counts(px_cluster *cluster, uint64_t *values, size_t count, px_error *error)
{
    return reduce(cluster, values, count, PX_WIRE_COUNT, PX_WIRE_SUM, error);
}

bool px_cluster_least(px_cluster *cluster, double *values, size_t count, px_error *error)
{
    return reduce(cluster, values, count, PX_WIRE_DOUBLE, PX_WIRE_LEAST, error);
}

bool px_cluster_greatest(px_cluster *cluster, double *values, size_t count, px_error *error)
{
    return reduce(cluster, values, count, PX_WIRE_DOUBLE, PX_WIRE_GREATEST, error);
}

static void broadcast(const px_wire *wire, size_t from, char *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += PX_WIRE_MOST)
        wire->broadcast(from, bytes + done, px_min(size - done, PX_WIRE_MOST));
}

bool px_cluster_broadcast(px_cluster *cluster, size_t from, void *bytes, size_t size,
                          px_error *error)
{
    if (!cluster)
        return true;
    if (!enter(cluster, BROADCAST, size, from == cluster->rank ? size : 0, error))
        return false;
    broadcast(cluster->wire, from, bytes, size);
    pthread_mutex_unlock(&cluster->lock);
    return true;
}

bool px_cluster_broadcast_text(px_cluster *cluster, size_t from, px_text *text, px_error *error)
{
    size_t length = text->length;
    if (!px_text_check(text, error) ||
        !px_cluster_broadcast(cluster, from, &length, sizeof length, error))
        return false;
    if (from != px_own_rank(cluster)) {
        text->length = 0;
        if (!px_text_room(text, length + 1))
            return px_fail_memory(error);
        text->length = length;
    }
    return px_cluster_broadcast(cluster, from, text->bytes, length, error);
}

bool px_cluster_gather(px_cluster *cluster, const void *own, size_t size, void *all,
                       px_error *error)
{
    if (size > 0)
        memmove((char *)all + px_own_rank(cluster) * size, own, size);
    if (!cluster)
        return true;
    if (!enter(cluster, GATHER, size, size, error))
        return false;
    if (size <= PX_WIRE_MOST)
        cluster->wire->gather(all, size);
    else
        for (size_t rank = 0; rank < cluster->count; rank++)
            broadcast(cluster->wire, rank, (char *)all + rank * size, size);
    pthread_mutex_unlock(&cluster->lock);
    return true;
}

/* Fills in the other ranks' parts of `all`. */
static bool gather_uneven(px_cluster *cluster, char *all, const size_t *lengths, size_t total,
                          px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    int *sizes = PX_NEW(&scratch, int, cluster->count);
    int *starts = PX_NEW(&scratch, int, cluster->count);
    if (!px_arena_check(&scratch, error) ||
        !enter(cluster, GATHER_UNEVEN, total, lengths[cluster->rank], error))
        return false;
    for (size_t rank = 0, start = 0; rank < cluster->count; start += lengths[rank++]) {
        sizes[rank] = (int)lengths[rank];
        starts[rank] = (int)start;
        if (total > PX_WIRE_MOST)
            broadcast(cluster->wire, rank, all + start, lengths[rank]);
    }
    if (total <= PX_WIRE_MOST)
        cluster->wire->gather_uneven(all, sizes, starts);
    pthread_mutex_unlock(&cluster->lock);
    return true;
}

px_span *px_cluster_gather_spans(px_cluster *cluster, px_span own, px_arena *arena, px_error *error)
{
    const size_t count = px_rank_count(cluster);
    px_span *spans = PX_NEW(arena, px_span, count);
    size_t *lengths = PX_NEW(arena, size_t, count), total = 0;
    if (!px_arena_check(arena, error) ||
        !px_cluster_gather(cluster, &own.length, sizeof own.length, lengths, error))
        return NULL;
    for (size_t rank = 0; rank < count; rank++)
        total += lengths[rank];
    char *all = PX_NEW(arena, char, total + 1);
    if (!px_arena_check(arena, error))
        return NULL;
    for (size_t rank = 0, start = 0; rank < count; start += lengths[rank++]) {
        spans[rank] = (px_span){all + start, lengths[rank]};
        if (rank == px_own_rank(cluster) && own.length > 0)
            memcpy(all + start, own.bytes, own.length);
    }
    return !cluster || gather_uneven(cluster, all, lengths, total, error) ? spans : NULL;
}

px_span *px_cluster_gather_texts(px_cluster *cluster, const px_text *own, px_arena *arena,
                                 px_error *error)
{
    return px_text_check(own, error)
               ? px_cluster_gather_spans(cluster, px_text_span(own), arena, error)
               : NULL;
}

bool px_cluster_compare(px_cluster *cluster, uint64_t word, size_t *dissenter, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint64_t *words = PX_NEW(&scratch, uint64_t, px_rank_count(cluster));
    if (!px_arena_check(&scratch, error) ||
        !px_cluster_gather(cluster, &word, sizeof word, words, error))
        return false;
    *dissenter = PX_NONE;
    for (size_t rank = px_rank_count(cluster); rank-- > 0;)
        if (words[rank] != words[0])
            *dissenter = rank;
    return true;
}
