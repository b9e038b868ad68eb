#include "mcou/simulator/dispatch.h"

#include "table/number.h"

#include <math.h>
#include <stdlib.h>

static const double PROGRESS_INTERVAL = 0.1; /* seconds */

/* The default size of a batch must not depend on the threads, as a filter's results might. */
enum { BATCHES = 16, SMALLEST_BATCH = 16, LARGEST_BATCH = 10000 };

/*
 * A simulator that has yet to succeed is on trial: the run ends if it fails on all of this many
 * cases. They are spread evenly, since sorted input may well start with a stretch of bad ones.
 */
enum { PROBES = 20 };

enum { VALUES_SHOWN = 6 };

/* One run of the command. */
typedef struct {
    size_t first, count;
    uint64_t failures; /* of a lone case, so far */
    size_t suspect;    /* a rank that may be to blame, so that the first must try it; or 0 */
    bool taken;
} task;

typedef struct {
    px_dispatcher *dispatcher;
    const px_simulation *simulation;
    const px_matrix *cases;
    const size_t *numbers;
    px_matrix outputs, brought; /* of all cases; and the latest from an outpost */

    task *tasks, *running; /* all there have been; and each shell's, which has no cases if idle */
    task *posted;          /* each busy outpost's */
    size_t task_count, capacity, next_task, next_probe_task;
    size_t ended, probes, failed_probes;
    bool troubled; /* something has failed */
    px_arena arena;
} shift;

static void shift_free(shift *s)
{
    px_matrix_free(&s->outputs);
    px_matrix_free(&s->brought);
    free(s->tasks);
    px_arena_free(&s->arena);
}

static bool add_task(shift *s, task t, px_error *error)
{
    if (!PX_RESERVE(s->tasks, s->capacity, s->task_count + 1))
        return px_fail_memory(error);
    s->tasks[s->task_count++] = t;
    return true;
}

static size_t batch_size(const shift *s)
{
    const px_simulator_options *options = s->simulation->options;
    if (options->each || options->batch)
        return options->each ? 1 : (size_t)options->batch;
    return px_min(px_max(px_divide_up(s->cases->rows, BATCHES), SMALLEST_BATCH), LARGEST_BATCH);
}

static bool has_probe(const shift *s, size_t first, size_t count)
{
    for (size_t i = 0; i < s->probes; i++) {
        const size_t probe = i == 0 ? 0 : i * (s->cases->rows - 1) / (s->probes - 1);
        if (probe >= first && probe - first < count)
            return true;
    }
    return false;
}

/* Tasks go in order, but that a trial which has begun badly is brought to a verdict first. */
static task *next_task(shift *s)
{
    const bool hurry = s->troubled && !s->dispatcher->proven;
    for (; hurry && s->next_probe_task < s->task_count; s->next_probe_task++) {
        task *t = &s->tasks[s->next_probe_task];
        if (!t->taken && has_probe(s, t->first, t->count))
            return t;
    }
    for (; s->next_task < s->task_count; s->next_task++)
        if (!s->tasks[s->next_task].taken)
            return &s->tasks[s->next_task];
    return NULL;
}

static bool post_tasks(shift *s, px_error *error)
{
    px_outposts *outposts = &s->dispatcher->outposts;
    for (task *t; outposts->idle_count > 0 && (t = next_task(s)) && !t->suspect;) {
        const px_matrix cases = px_matrix_view(s->cases, t->first, t->count);
        size_t outpost;
        if (!px_outposts_start(outposts, &cases, &outpost, error))
            return false;
        s->posted[outpost] = *t;
        t->taken = true;
    }
    return true;
}

static bool start_tasks(shift *s, px_error *error)
{
    px_shells *shells = &s->dispatcher->shells;
    for (size_t i = 0; i < shells->count; i++) {
        task *t = s->running[i].count == 0 ? next_task(s) : NULL;
        if (!t)
            continue;
        s->running[i] = *t;
        t->taken = true;
        const px_matrix cases = px_matrix_view(s->cases, t->first, t->count);
        if (!px_shell_prepare(shells, &shells->items[i], error) ||
            !px_command_start(&s->dispatcher->command, &shells->items[i], &cases, error))
            return false;
    }
    return true;
}

static void name_case(const shift *s, size_t row, px_error *why)
{
    PX_AUTO(px_text) name = {0};
    for (size_t i = 0; i < px_min(s->cases->columns, VALUES_SHOWN); i++)
        px_text_format(&name, "%s=%s ", px_excerpt_of(px_span_of(s->simulation->inputs[i])).text,
                       px_numeral_of(px_row(s->cases, row)[i]).text);
    px_text_put(&name, s->cases->columns > VALUES_SHOWN ? "... " : "");
    if (name.length > 0)
        px_error_prefix(why, "%.*s: ", (int)name.length - 1, name.bytes);
}

static void count_failure(px_failures *failures, size_t place, const px_error *why)
{
    if (failures->count++ == 0 || place < failures->place) {
        failures->place = place;
        failures->first = *why;
    }
}

static bool give_up(const shift *s, px_error *error)
{
    const px_dispatcher *d = s->dispatcher;
    px_error_set(error, PX_FAILED, "%s%s", d->failed_cases.first.message, d->command.advice);
    if (s->probes == 1)
        return px_fail_within(error, "%s: the only case failed: ", d->command.option);
    return px_fail_within(error, "%s: all %zu %s failed; the first: ", d->command.option, s->probes,
                          s->probes < s->cases->rows ? "trial cases" : "cases");
}

static bool end_case(shift *s, size_t row, px_case_status status, double seconds,
                     const px_error *why, px_error *error)
{
    px_dispatcher *d = s->dispatcher;
    const bool ok = status == PX_CASE_OK, is_probe = !d->proven && has_probe(s, row, 1);
    px_casebook_set(&d->book, s->numbers[row], status, px_row(&s->outputs, row));
    px_log_add(&d->log, &(px_log_entry){px_row(s->cases, row), px_row(&s->outputs, row), status,
                                        seconds, ok ? "" : why->message});
    d->endings[status]++;
    s->ended++;
    if (ok) {
        d->proven |= is_probe;
        return true;
    }
    px_error named = *why;
    name_case(s, row, &named);
    px_tell(s->simulation->monitor, PX_DETAIL, "%s: %s", d->command.option, named.message);
    count_failure(&d->failed_cases, d->dispatched + row, &named);
    s->failed_probes += is_probe;
    return !is_probe || s->failed_probes < s->probes || give_up(s, error);
}

static px_case_status check_outputs(const shift *s, size_t row, px_error *why)
{
    for (size_t i = 0; i < s->outputs.columns; i++) {
        if (isnan(px_row(&s->outputs, row)[i])) {
            px_error_set(why, PX_FAILED, "it gave no number for %s", s->simulation->outputs[i]);
            return PX_CASE_MISSING;
        }
    }
    return PX_CASE_OK;
}

static bool split_batch(shift *s, task t, const px_error *why, px_error *error)
{
    count_failure(&s->dispatcher->failed_batches, s->dispatcher->dispatched + t.first, why);
    for (size_t row = t.first; row < t.first + t.count; row++)
        if (!add_task(s, (task){.first = row, .count = 1}, error))
            return false;
    return true;
}

/* Only the first task is believed, so that the verdict does not depend on the threads. */
static bool cannot_run(const shift *s, task t, const px_reply *reply)
{
    return s->dispatcher->dispatched + t.first == 0 && reply->cannot_run;
}

/* `reply` is the first rank's, to a task at which the suspect has failed. */
static bool check_suspect(const shift *s, size_t rank, const px_reply *reply, px_error *error)
{
    const px_track_record *record = &s->dispatcher->outposts.records[rank];
    const bool lacks_command = !record->has_command && !reply->cannot_run;
    if (record->has_succeeded || (!lacks_command && reply->status != PX_CASE_OK))
        return true;
    return px_fail(error,
                   "%s: rank %zu %s; give every host the same programs, files and working "
                   "directory",
                   s->dispatcher->command.option, rank,
                   lacks_command ? "cannot find or execute the command, though the first rank can"
                                 : "fails at every run, even at one that works on the first rank");
}

/* Its outputs are in their place. */
static bool end_task(shift *s, task t, const px_reply *reply, px_error *error)
{
    const px_command *command = &s->dispatcher->command;
    const px_case_status status = reply->status;
    px_error why = reply->fault;
    if (t.suspect && !check_suspect(s, t.suspect, reply, error))
        return false;
    if (status != PX_CASE_OK) {
        s->troubled = true;
        px_add_last_words(reply, &why);
        if (cannot_run(s, t, reply))
            return px_fail(error, "%s: the command cannot run: %s%s", command->option, why.message,
                           command->advice);
        if (t.count > 1)
            return split_batch(s, t, &why, error);
    }
    for (size_t row = t.first; row < t.first + t.count; row++) {
        const px_case_status own = status == PX_CASE_OK ? check_outputs(s, row, &why) : status;
        if (own == PX_CASE_MISSING && t.count == 1)
            px_add_last_words(reply, &why);
        s->troubled |= own != PX_CASE_OK;
        const bool again = own != PX_CASE_OK && t.failures < s->simulation->options->retries;
        if (!(again
                  ? add_task(s, (task){.first = row, .count = 1, .failures = t.failures + 1}, error)
                  : end_case(s, row, own, reply->seconds / (double)t.count, &why, error)))
            return false;
    }
    return true;
}

static bool hear_shells(shift *s, px_error *error)
{
    px_dispatcher *d = s->dispatcher;
    for (size_t i = 0; i < d->shells.count; i++) {
        const task t = s->running[i];
        if (t.count == 0 || d->shells.items[i].running)
            continue;
        const px_matrix cases = px_matrix_view(s->cases, t.first, t.count);
        const px_matrix outputs = px_matrix_view(&s->outputs, t.first, t.count);
        px_reply reply;
        s->running[i].count = 0;
        if (!px_read_reply(&d->command, &d->shells.items[i], &cases, &outputs, &reply, error) ||
            !end_task(s, t, &reply, error))
            return false;
    }
    return true;
}

/*
 * A host that lacks the command, or something that it needs, would fail fast, and so swallow most
 * of the cases. A few failures prove nothing, since a simulator may fail by chance.
 */
static bool is_suspect(const px_track_record *record)
{
    return !record->has_command || (!record->has_succeeded && record->runs % PROBES == 0);
}

static bool end_posted_task(shift *s, size_t outpost, const px_reply *reply, px_error *error)
{
    const px_outposts *outposts = &s->dispatcher->outposts;
    const size_t rank = outposts->ranks[outpost];
    const task t = s->posted[outpost];
    if (is_suspect(&outposts->records[rank]))
        return add_task(s, (task){t.first, t.count, t.failures, .suspect = rank}, error);
    for (size_t row = 0; row < t.count; row++)
        px_copy_row(px_row(&s->outputs, t.first + row), &s->brought, row);
    return end_task(s, t, reply, error);
}

static bool hear_outposts(shift *s, px_error *error)
{
    px_reply reply;
    size_t outpost;
    while (px_outposts_poll(&s->dispatcher->outposts, &outpost, &reply, &s->brought, error)) {
        if (outpost == PX_NONE)
            return true;
        if (!end_posted_task(s, outpost, &reply, error))
            return false;
    }
    return false;
}

/* What has ended is logged, even if the run ends with it. */
static bool collect(shift *s, px_error *error)
{
    px_dispatcher *d = s->dispatcher;
    const double patience = fmin(PROGRESS_INTERVAL, px_outposts_patience(&d->outposts));
    if (!px_shells_wait(&d->shells, patience, error))
        return false;
    const bool ok = hear_shells(s, error) && hear_outposts(s, error);
    return px_log_flush(&d->log, error) && ok;
}

static bool may_go_on(const shift *s, px_error *error)
{
    px_dispatcher *d = s->dispatcher;
    d->stopped = !px_progress(s->simulation->monitor, NAN, "simulated %zu of %zu cases; %zu failed",
                              d->dispatched + s->ended, d->dispatched + s->cases->rows,
                              d->failed_cases.count);
    return !d->stopped || px_fail(error, "interrupted");
}

static bool work(shift *s, px_error *error)
{
    const size_t rows = s->cases->rows, batch = batch_size(s);
    s->running = PX_NEW(&s->arena, task, s->dispatcher->shells.count);
    s->posted = PX_NEW(&s->arena, task, s->dispatcher->outposts.count);
    if (!px_arena_check(&s->arena, error) ||
        !px_matrix_resize(&s->outputs, rows, s->simulation->output_count, error))
        return false;
    for (size_t first = 0; first < rows; first += px_min(batch, rows))
        if (!add_task(s, (task){.first = first, .count = px_min(batch, rows - first)}, error))
            return false;
    while (s->ended < rows)
        if (!may_go_on(s, error) || !start_tasks(s, error) || !post_tasks(s, error) ||
            !collect(s, error))
            return false;
    return true;
}

bool px_dispatch(px_dispatcher *dispatcher, const px_matrix *cases, const size_t *numbers,
                 px_error *error)
{
    PX_AUTO(shift) s = {.dispatcher = dispatcher,
                        .simulation = dispatcher->command.simulation,
                        .cases = cases,
                        .numbers = numbers,
                        .probes = dispatcher->proven ? 0 : px_min(PROBES, cases->rows)};
    const bool ok = work(&s, error);
    if (!ok) {
        px_outposts_recall(&dispatcher->outposts);
        px_shells_end(&dispatcher->shells);
    }
    dispatcher->dispatched += cases->rows;
    return ok;
}
