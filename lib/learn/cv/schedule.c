/*
 * A small fit keeps few threads busy, so on small data trials run side by side, on the CPU. On
 * large data, and on a device, they take turns: then only one fold is in memory.
 *
 * The workers are POSIX threads and no OpenMP team, so that each can lead a team of its own.
 *
 * Under MPI, workers get their trials from a dealer, and a fit is all one rank's. A rank that has
 * met a fatal mishap goes on asking, and so takes the trials of later folds away from the others.
 */
#include "learn/cv/schedule.h"

#include "base/threads.h"
#include "cluster/dealer.h"
#include "learn/cv/pool.h"
#include "learn/cv/trial.h"

#include <omp.h>
#include <pthread.h>

enum { SMALL_DATA = 1 << 21 }; /* values */

typedef struct {
    const px_study *study;
    const px_monitor *monitor;
    px_trial *batches; /* each is tried on every fold */
    size_t batch_count, trial_count;
    size_t fair_share; /* of the trials, for each rank */
    size_t threads, workers;

    pthread_mutex_t lock; /* for the rest, and for the study's mishaps */
    px_dealer *dealer;
    px_error failure;         /* the dealer's */
    size_t started, finished; /* on this rank */
    bool *tried;              /* here: for each row of the marks */
    size_t fatal_fold;        /* the first whose mishap ends the study, or PX_NONE */
    px_remarks remarks;
    px_arena arena;
} schedule;

typedef struct {
    schedule *schedule;
    pthread_t thread;
    bool shows_progress;
    px_monitor monitor;
    px_compute own_compute;
    px_occasion occasion;
    size_t turn;     /* of its trial, among this rank's */
    size_t finished; /* on all ranks, as far as it knows */
    px_bench bench;
} worker;

static void schedule_free(schedule *s)
{
    px_dealer_free(s->dealer);
    pthread_mutex_destroy(&s->lock);
    px_remarks_free(&s->remarks);
    px_arena_free(&s->arena);
}

static bool can_share_fit(const px_learner *learner, const px_setting *left,
                          const px_setting *right)
{
    const px_training *a = &left->training, *b = &right->training;
    return (!learner->can_share || learner->can_share(left->options, right->options)) &&
           px_prepare_alike(&a->data, &b->data) && a->seed == b->seed &&
           strcmp(a->import_path ? a->import_path : "", b->import_path ? b->import_path : "") == 0;
}

/* What shares a fit may share its rounding, so threads and ranks must have no say here. */
static bool make_batches(schedule *s, px_error *error)
{
    const px_setting *settings = s->study->settings;
    const size_t count = s->study->setting_count;
    const size_t most = s->study->learner->fit_several ? PX_MOST_TRIED : 1;
    size_t *next = PX_NEW(&s->arena, size_t, count);
    bool *taken = PX_NEW(&s->arena, bool, count);
    s->batches = PX_NEW(&s->arena, px_trial, count);
    if (!px_arena_check(&s->arena, error))
        return false;
    for (size_t first = 0; first < count; first++) {
        if (taken[first])
            continue;
        px_trial *batch = &s->batches[s->batch_count++];
        batch->settings = next;
        for (size_t i = first; i < count && batch->count < most; i++)
            if (!taken[i] && can_share_fit(s->study->learner, &settings[first], &settings[i])) {
                taken[i] = true;
                *next++ = i;
                batch->count++;
            }
    }
    s->trial_count = s->batch_count * s->study->folds->count;
    return true;
}

static void keep_remark(void *context, px_verbosity verbosity, const char *message)
{
    worker *w = context;
    w->occasion.turn++;
    pthread_mutex_lock(&w->schedule->lock);
    px_remarks_add(&w->schedule->remarks, w->occasion, verbosity, message);
    pthread_mutex_unlock(&w->schedule->lock);
}

static bool show_progress(void *context, double share, const char *status)
{
    const worker *w = context;
    const double done = (double)w->finished + (isnan(share) ? 0 : share);
    if (w->shows_progress)
        px_progress(w->schedule->monitor, done / (double)w->schedule->trial_count, "%sfold %zu: %s",
                    w->occasion.setting, w->occasion.fold + 1, status);
    return true;
}

static bool is_in_vain(const px_study *study, px_trial trial)
{
    for (size_t i = 0; i < trial.count; i++)
        if (study->mishaps[trial.settings[i]].fold > trial.fold)
            return false;
    return true;
}

static bool draw_number(schedule *s, size_t *number)
{
    return s->failure.status == PX_OK && px_dealer_next(s->dealer, number, &s->failure) &&
           *number != PX_NONE;
}

/* Fold by fold, so that a worker can keep its fold. Call it with the lock. */
static bool take_trial(worker *w, px_trial *trial)
{
    schedule *s = w->schedule;
    for (size_t number; draw_number(s, &number); s->finished++) {
        w->turn = s->started++;
        *trial = s->batches[number % s->batch_count];
        trial->fold = number / s->batch_count;
        if (trial->fold > s->fatal_fold || is_in_vain(s->study, *trial))
            continue;
        const char *name = trial->count == 1 ? s->study->settings[trial->settings[0]].name : "";
        w->occasion = (px_occasion){.trial = number, .setting = name, .fold = trial->fold};
        w->finished = s->finished + (number - w->turn);
        return true;
    }
    return false;
}

/* Call it with the lock. */
static void finish_trial(const worker *w, px_trial trial)
{
    schedule *s = w->schedule;
    for (size_t i = 0; i < trial.count; i++) {
        px_mishap *mishap = &s->study->mishaps[trial.settings[i]];
        const px_error *error = &w->bench.attempts[i].error;
        s->tried[trial.settings[i] * s->study->folds->count + trial.fold] = true;
        if (error->status != PX_OK && trial.fold < mishap->fold)
            *mishap = (px_mishap){trial.fold, *error};
        if (!s->study->keeps_going)
            s->fatal_fold = px_min(s->fatal_fold, mishap->fold);
    }
    s->finished++;
}

/* The trials of the last round may be fewer than the workers, and then get more threads. */
static size_t threads_for(const schedule *s, size_t turn)
{
    const size_t place = turn % s->workers, round_start = turn - place;
    const size_t round_size =
        turn < s->fair_share ? px_min(s->workers, s->fair_share - round_start) : s->workers;
    return px_part_start(s->threads, round_size, place + 1) -
           px_part_start(s->threads, round_size, place);
}

static void *work(void *context)
{
    worker *w = context;
    schedule *s = w->schedule;
    pthread_mutex_lock(&s->lock);
    for (px_trial trial; take_trial(w, &trial); finish_trial(w, trial)) {
        pthread_mutex_unlock(&s->lock);
        omp_set_num_threads((int)threads_for(s, w->turn));
        show_progress(w, 0, "fitting");
        px_trial_run(&w->bench, trial);
        pthread_mutex_lock(&s->lock);
    }
    pthread_mutex_unlock(&s->lock);
    px_bench_free(&w->bench);
    return NULL;
}

static bool goes_side_by_side(const px_study *study)
{
    const px_data *data = &study->folds->whole->data;
    const size_t values = px_max(px_value_count(data), data->columns);
    return values <= SMALL_DATA && study->compute->choice != PX_DEVICE_OPENCL;
}

static void equip(worker *w, schedule *s, bool side_by_side)
{
    px_compute *compute = s->study->compute;
    if (side_by_side) {
        w->own_compute =
            (px_compute){.choice = PX_DEVICE_CPU, .device = PX_NONE, .simd = compute->simd};
        compute = &w->own_compute;
    }
    w->schedule = s;
    w->monitor = (px_monitor){keep_remark, show_progress, w};
    w->bench.study = s->study;
    w->bench.compute = compute;
    w->bench.rivals = s->workers - 1;
    compute->monitor = &w->monitor;
}

/* If a thread cannot be had, the others do its share. */
static void work_together(worker *workers, size_t count)
{
    size_t started = 1;
    while (started < count &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    workers[0].shows_progress = true;
    work(&workers[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);
}

/* The fits get the study's device, but neither its monitor nor its cluster. */
static bool run_own_trials(schedule *s, px_error *error)
{
    const bool side_by_side = goes_side_by_side(s->study);
    px_compute *compute = s->study->compute;
    px_cluster *cluster = compute->cluster;
    s->fair_share = px_divide_up(s->trial_count, px_rank_count(cluster));
    s->workers = side_by_side ? px_max(1, px_min(s->threads, s->fair_share)) : 1;
    s->tried = PX_NEW(&s->arena, bool, s->study->marks.rows);
    worker *workers = PX_NEW(&s->arena, worker, s->workers);
    if (!px_arena_check(&s->arena, error))
        return false;
    s->dealer = px_dealer_open(cluster, s->trial_count, error);
    if (!s->dealer)
        return false;

    compute->cluster = NULL;
    for (size_t i = 0; i < s->workers; i++)
        equip(&workers[i], s, side_by_side);
    work_together(workers, s->workers);
    omp_set_num_threads((int)s->threads);
    compute->monitor = s->monitor;
    compute->cluster = cluster;
    if (s->failure.status == PX_OK)
        return px_dealer_close(s->dealer, error);
    *error = s->failure;
    return false;
}

static bool is_doomed(const px_study *study)
{
    for (size_t i = 0; !study->keeps_going && i < study->setting_count; i++)
        if (px_has_failed(study, i))
            return true;
    return false;
}

bool px_run_trials(const px_study *study, px_error *error)
{
    PX_AUTO(schedule) s = {.study = study,
                           .monitor = study->compute->monitor,
                           .threads = px_thread_count(),
                           .fatal_fold = PX_NONE,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!make_batches(&s, error) || !run_own_trials(&s, error) ||
        !px_pool_trials(study, s.tried, &s.remarks, &s.arena, error))
        return false;
    /* How far a doomed study got depends on the threads. */
    return is_doomed(study) || !px_is_first_rank(study->compute->cluster) ||
           px_remarks_tell(&s.remarks, s.monitor, error);
}
