#include "cluster/conveyor.h"

#include "base/memory.h"
#include "cluster/deputy.h"

#include <pthread.h>
#include <time.h>

/* A rank has one task in hand and one waiting. As many results again may wait for a slow one. */
enum { MOST_LOAD = 2, SLOTS_A_RANK = 2 * MOST_LOAD };

/* The foreman shares a core with a worker, so it sleeps whenever it has nothing to do. */
static const struct timespec NAP = {.tv_nsec = 400000};

typedef struct {
    size_t rank;
    px_text text; /* the task, and then its result */
    bool is_done;
} slot;

/* On the first rank. Its two threads hold the lock except while they work, write or wait. */
typedef struct {
    px_cluster *cluster;
    px_conveyor_ends ends;

    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    slot *slots; /* a ring, in the order of the tasks */
    size_t slot_count, made, taken;
    size_t *loads; /* of each rank: its tasks that are not done */
    bool has_stopped;

    /* The foreman's own: */
    px_letter letter;
    bool is_exhausted;
    px_error end, failure; /* why no more tasks are made, if not PX_OK; and why it has stopped */
    px_arena arena;
} belt;

static slot *slot_at(const belt *b, size_t number)
{
    return &b->slots[number % b->slot_count];
}

/* The slot of a rank's earliest task that is not done, or NULL. */
static slot *next_of(const belt *b, size_t rank)
{
    for (size_t number = b->taken; number < b->made; number++) {
        slot *s = slot_at(b, number);
        if (s->rank == rank && !s->is_done)
            return s;
    }
    return NULL;
}

/* The result's text gets the task's memory in exchange. */
static void finish(belt *b, slot *s, px_text *result)
{
    const px_text task = s->text;
    s->text = *result;
    *result = task;
    s->is_done = true;
    b->loads[s->rank]--;
}

static bool collect(belt *b, px_error *error)
{
    for (;;) {
        pthread_mutex_unlock(&b->lock);
        const bool ok = px_cluster_poll(b->cluster, PX_NONE, &b->letter, error);
        pthread_mutex_lock(&b->lock);
        if (!ok || b->letter.sender == PX_NONE)
            return ok;
        finish(b, next_of(b, b->letter.sender), &b->letter.body);
    }
}

/* The least loaded, or PX_NONE. The first comes last, so it is spared if the others lack work. */
static size_t choose_rank(const belt *b)
{
    if (b->is_exhausted || b->made - b->taken == b->slot_count)
        return PX_NONE;
    size_t chosen = 0;
    for (size_t rank = 1; rank < px_rank_count(b->cluster); rank++)
        if (b->loads[rank] <= b->loads[chosen])
            chosen = rank;
    return b->loads[chosen] < MOST_LOAD ? chosen : PX_NONE;
}

static bool deal(belt *b, size_t rank, px_error *error)
{
    slot *s = slot_at(b, b->made);
    s->rank = rank;
    s->is_done = false;
    s->text.length = 0;
    pthread_mutex_unlock(&b->lock);
    px_error cause;
    if (!b->ends.make(b->ends.context, rank, &s->text, &cause) || !px_text_check(&s->text, &cause))
        b->end = cause;
    b->is_exhausted = b->end.status != PX_OK || s->text.length == 0;
    const bool ok = b->is_exhausted || rank == 0 ||
                    px_cluster_send(b->cluster, rank, px_text_span(&s->text), error);
    pthread_mutex_lock(&b->lock);
    if (!b->is_exhausted) {
        b->made++;
        b->loads[rank]++;
    }
    if (rank == 0)
        pthread_cond_signal(&b->has_changed);
    return ok;
}

static bool deliver(belt *b, px_error *error)
{
    const px_span result = px_text_span(&slot_at(b, b->taken)->text);
    pthread_mutex_unlock(&b->lock);
    const bool ok = b->ends.take(b->ends.context, result, error);
    pthread_mutex_lock(&b->lock);
    b->taken++;
    return ok;
}

/* Feeding the ranks comes first. */
static bool take_turn(belt *b, px_error *error)
{
    if (!collect(b, error))
        return false;
    const size_t rank = choose_rank(b);
    if (rank != PX_NONE)
        return deal(b, rank, error);
    if (slot_at(b, b->taken)->is_done)
        return deliver(b, error);
    pthread_mutex_unlock(&b->lock);
    nanosleep(&NAP, NULL);
    pthread_mutex_lock(&b->lock);
    return true;
}

static void *oversee(void *context)
{
    belt *b = context;
    px_error error;
    bool ok = true;
    pthread_mutex_lock(&b->lock);
    while (ok && !b->has_stopped && (!b->is_exhausted || b->taken < b->made))
        ok = take_turn(b, &error);
    b->failure = ok ? b->end : error;
    b->has_stopped = true;
    pthread_cond_signal(&b->has_changed);
    pthread_mutex_unlock(&b->lock);
    return NULL;
}

static bool perform(px_conveyor_worker worker, const px_text *task, px_text *result,
                    px_error *error)
{
    result->length = 0;
    return worker.work(worker.context, px_text_span(task), result, error) &&
           px_text_check(result, error);
}

static bool work_beside_foreman(belt *b, px_conveyor_worker worker, px_error *error)
{
    PX_AUTO(px_text) result = {0};
    bool ok = true;
    pthread_mutex_lock(&b->lock);
    while (ok && !b->has_stopped) {
        slot *s = next_of(b, 0);
        if (!s) {
            pthread_cond_wait(&b->has_changed, &b->lock);
            continue;
        }
        pthread_mutex_unlock(&b->lock);
        ok = perform(worker, &s->text, &result, error);
        pthread_mutex_lock(&b->lock);
        if (ok)
            finish(b, s, &result);
    }
    b->has_stopped = true;
    pthread_mutex_unlock(&b->lock);
    return ok;
}

static void belt_free(belt *b)
{
    for (size_t i = 0; b->slots && i < b->slot_count; i++)
        px_text_free(&b->slots[i].text);
    px_letter_free(&b->letter);
    px_arena_free(&b->arena);
}

static bool run_belt(px_cluster *cluster, px_conveyor_ends ends, px_conveyor_worker worker,
                     px_error *error)
{
    PX_AUTO(belt) b = {.cluster = cluster,
                       .ends = ends,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .has_changed = PTHREAD_COND_INITIALIZER,
                       .slot_count = SLOTS_A_RANK * px_rank_count(cluster)};
    b.slots = PX_NEW(&b.arena, slot, b.slot_count);
    b.loads = PX_NEW(&b.arena, size_t, px_rank_count(cluster));
    if (!px_arena_check(&b.arena, error))
        return false;
    pthread_t foreman;
    const int code = pthread_create(&foreman, NULL, oversee, &b);
    if (code != 0)
        return px_fail(error, "cannot start a thread: %s", strerror(code));
    const bool has_worked = work_beside_foreman(&b, worker, error);
    pthread_join(foreman, NULL);
    if (has_worked && b.failure.status != PX_OK)
        *error = b.failure;
    return has_worked && b.failure.status == PX_OK;
}

/* A result would not move while the next task is worked on, so it is seen off first. */
static bool work_by_mail(px_cluster *cluster, px_conveyor_worker worker, px_error *error)
{
    PX_AUTO(px_letter) task = {0};
    PX_AUTO(px_text) result = {0};
    while (px_cluster_receive(cluster, 0, &task, error)) {
        if (px_is_dismissal(&task))
            return true;
        if (!perform(worker, &task.body, &result, error) ||
            !px_cluster_send(cluster, 0, px_text_span(&result), error) ||
            !px_cluster_flush(cluster, error))
            return false;
    }
    return false;
}

bool px_convey(px_cluster *cluster, px_conveyor_ends ends, px_conveyor_worker worker,
               px_error *error)
{
    if (!px_is_first_rank(cluster))
        return work_by_mail(cluster, worker, error);
    return run_belt(cluster, ends, worker, error) && px_dismiss_deputies(cluster, error);
}
