#include "mcou/simulator/simulator.h"

#include "base/threads.h"
#include "mcou/simulator/dispatch.h"

#include <math.h>
#include <stdlib.h>

/* Without a log, old cases are forgotten at this size, so that a stream takes bounded memory. */
enum { LARGEST_CASEBOOK = 32 << 20 };

struct px_simulator {
    px_simulation simulation;
    px_dispatcher dispatcher;
    size_t reused; /* from the log */
};

static const char *idle_option(const px_simulator_options *options)
{
    return options->templates.count > 0 ? "--exec-template"
           : options->log_path          ? "--exec-log"
           : options->batch             ? "--exec-batch"
           : options->retries           ? "--exec-retries"
           : options->timeout > 0       ? "--exec-timeout"
                                        : NULL;
}

bool px_simulator_check(const px_simulator_options *options, px_error *error)
{
    const char *command = options->filter ? options->filter : options->each;
    if (options->filter && options->each)
        return px_fail_usage(error, "give --exec or --exec-each, not both");
    if (options->templates.count > 0 && !options->each)
        return px_fail_usage(error, "--exec-template needs --exec-each");
    if (options->batch && !options->filter)
        return px_fail_usage(error, "--exec-batch needs --exec");
    if (!command && idle_option(options))
        return px_fail_usage(error, "%s needs --exec or --exec-each", idle_option(options));
    if (command && !command[strspn(command, " \t\n")])
        return px_fail_usage(error, "the simulator's command is empty");
    return true;
}

static bool set_up(px_simulator *simulator, px_error *error)
{
    const px_simulation *simulation = &simulator->simulation;
    const px_simulator_options *options = simulation->options;
    px_dispatcher *d = &simulator->dispatcher;
    if (options->filter && simulation->input_count == 0)
        return px_fail_usage(error, "--exec: a case has no columns; declare a var");

    d->book.input_count = simulation->input_count;
    d->book.output_count = simulation->output_count;
    if (!px_command_open(&d->command, simulation, error) ||
        (options->log_path && px_is_first_rank(simulation->cluster) &&
         !px_log_open(&d->log, simulation, d->command.fingerprint, &d->book, error)))
        return false;
    d->proven = d->book.cases.count > 0;
    d->shells = (px_shells){.environment = d->command.environment,
                            .timeout = options->timeout,
                            .fresh_folders = options->each != NULL};
    return px_shells_open(&d->shells, px_thread_count(), error) &&
           px_outposts_open(&d->outposts, simulation->cluster, d->shells.count, error);
}

px_simulator *px_simulator_new(const px_simulation *simulation, px_error *error)
{
    px_simulator *simulator = px_allocate(sizeof *simulator, error);
    if (!simulator)
        return NULL;
    simulator->simulation = *simulation;
    if (set_up(simulator, error))
        return simulator;
    px_simulator_free(simulator);
    return NULL;
}

bool px_simulator_serve(px_simulator *simulator, px_error *error)
{
    return px_keep_outposts(&simulator->dispatcher.command, &simulator->dispatcher.shells, error);
}

/* The cases of one call that have to be run. */
typedef struct {
    px_matrix cases;
    size_t *numbers;
} queue;

static void skip(px_dispatcher *d, const double *inputs, size_t number)
{
    double *outputs = px_row(&d->book.outputs, number);
    for (size_t i = 0; i < d->book.output_count; i++)
        outputs[i] = NAN;
    d->book.statuses[number] = PX_CASE_SKIPPED;
    d->endings[PX_CASE_SKIPPED]++;
    px_log_add(&d->log, &(px_log_entry){inputs, outputs, PX_CASE_SKIPPED, 0, "an input is nan"});
}

static bool admit(px_simulator *simulator, const double *inputs, size_t *number, queue *q,
                  px_error *error)
{
    px_dispatcher *d = &simulator->dispatcher;
    if (!px_casebook_enter(&d->book, inputs, number, error))
        return false;
    px_case_status *status = &d->book.statuses[*number];
    if (*status == PX_CASE_LOGGED) {
        *status = PX_CASE_OK;
        simulator->reused++;
    } else if (*status == PX_CASE_NEW && !px_command_accepts(&d->command, inputs)) {
        skip(d, inputs, *number);
    } else if (*status == PX_CASE_NEW) {
        *status = PX_CASE_QUEUED;
        q->numbers[q->cases.rows] = *number;
        memcpy(px_row(&q->cases, q->cases.rows++), inputs, q->cases.columns * sizeof *inputs);
    }
    return true;
}

/* Gives each case's number in the casebook, where it has ended. */
static bool settle(px_simulator *simulator, const px_matrix *cases, size_t *numbers,
                   px_error *error)
{
    px_dispatcher *d = &simulator->dispatcher;
    PX_AUTO(px_arena) scratch = {0};
    queue q = {.cases = {.values = PX_NEW(&scratch, double, cases->rows * cases->columns),
                         .columns = cases->columns},
               .numbers = PX_NEW(&scratch, size_t, cases->rows)};
    bool ok = px_arena_check(&scratch, error);
    for (size_t row = 0; ok && row < cases->rows; row++)
        ok = admit(simulator, px_row(cases, row), &numbers[row], &q, error);
    ok = ok && px_log_flush(&d->log, error) && px_dispatch(d, &q.cases, q.numbers, error);
    for (size_t i = 0; !ok && i < q.cases.rows; i++)
        if (d->book.statuses[q.numbers[i]] == PX_CASE_QUEUED)
            d->book.statuses[q.numbers[i]] = PX_CASE_NEW;
    return ok;
}

bool px_simulate(px_simulator *simulator, const px_matrix *cases, px_matrix *outputs,
                 px_error *error)
{
    px_casebook *book = &simulator->dispatcher.book;
    if (!simulator->simulation.options->log_path && px_casebook_size(book) > LARGEST_CASEBOOK)
        px_casebook_free(book);
    PX_AUTO(px_arena) scratch = {0};
    size_t *numbers = PX_NEW(&scratch, size_t, cases->rows);
    if (!px_arena_check(&scratch, error) ||
        !px_matrix_resize(outputs, cases->rows, book->output_count, error) ||
        !settle(simulator, cases, numbers, error))
        return false;
    for (size_t row = 0; row < cases->rows; row++)
        px_copy_row(px_row(outputs, row), &book->outputs, numbers[row]);
    return true;
}

bool px_simulator_stopped(const px_simulator *simulator)
{
    return simulator->dispatcher.stopped;
}

static void report_cases(const px_dispatcher *d, const px_monitor *monitor)
{
    PX_AUTO(px_text) kinds = {0};
    size_t failed = 0;
    for (size_t i = PX_CASE_OK + 1; i < PX_CASE_ENDINGS; i++) {
        if (d->endings[i] > 0)
            px_text_format(&kinds, "%s%zu %s", failed > 0 ? ", " : "", d->endings[i],
                           px_case_endings[i]);
        failed += d->endings[i];
    }
    const size_t all = failed + d->endings[PX_CASE_OK];
    if (failed == 0)
        px_tell(monitor, PX_DETAIL, "%s: ran %zu case%s", d->command.option, all, px_plural(all));
    else
        px_tell(monitor, PX_NOTE, "%s: %zu of %zu case%s failed (%.*s); the first: %s",
                d->command.option, failed, all, px_plural(all), (int)kinds.length,
                px_text_span(&kinds).bytes,
                d->failed_cases.count > 0 ? d->failed_cases.first.message : "an input is nan");
}

uint64_t px_simulator_fingerprint(const px_simulator *simulator)
{
    return simulator->dispatcher.command.fingerprint;
}

void px_simulator_report(const px_simulator *simulator)
{
    const px_dispatcher *d = &simulator->dispatcher;
    const px_monitor *monitor = simulator->simulation.monitor;
    if (simulator->reused > 0)
        px_tell(monitor, PX_NOTE, "%s: reused %zu case%s", d->log.path, simulator->reused,
                px_plural(simulator->reused));
    if (d->failed_batches.count > 0)
        px_tell(monitor, PX_NOTE, "%s: retried %zu failed batch%s case by case; the first: %s",
                d->command.option, d->failed_batches.count,
                d->failed_batches.count == 1 ? "" : "es", d->failed_batches.first.message);
    report_cases(d, monitor);
}

void px_simulator_free(px_simulator *simulator)
{
    if (!simulator)
        return;
    px_dispatcher *d = &simulator->dispatcher;
    px_shells_free(&d->shells);
    px_outposts_free(&d->outposts);
    px_log_free(&d->log);
    px_casebook_free(&d->book);
    px_command_free(&d->command);
    free(simulator);
}
