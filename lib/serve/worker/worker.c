#include "serve/worker/worker.h"

#include "base/clock.h"
#include "serve/worker/shift.h"

#include <inttypes.h>
#include <math.h>

/* Seconds: for a connection to open; for all tries after one is lost; and between those. */
static const double DIAL_WAIT = 10, PERSISTENCE = 60, FIRST_DELAY = 0.25, LONGEST_DELAY = 4;
static const struct timespec NAP = {.tv_nsec = 50000000};

typedef struct {
    const px_worker_settings *settings;
    const px_monitor *monitor;
    px_worker_record record;
} worker;

static bool may_go_on(const worker *w)
{
    return px_now() < w->settings->deadline && px_progress(w->monitor, NAN, "connecting");
}

static px_line *dial(const worker *w, bool *hopeless, px_error *error)
{
    const double seconds = px_clamp(w->settings->deadline - px_now(), FIRST_DELAY, DIAL_WAIT);
    return px_line_open(w->settings->link, seconds, hopeless, error);
}

/* Leaves the line NULL if it is told to stop meanwhile. */
static bool redial(const worker *w, px_line **line, px_error *error)
{
    const double lost = px_now();
    bool hopeless = false;
    while (!*line) {
        const double waited = px_now() - lost;
        if (hopeless || waited > PERSISTENCE)
            return px_fail_within(error, "the server is gone: ");
        const double next = px_now() + px_clamp(waited, FIRST_DELAY, LONGEST_DELAY);
        for (; px_now() < next; nanosleep(&NAP, NULL)) {
            if (!may_go_on(w))
                return true;
        }
        *line = dial(w, &hopeless, error);
    }
    return true;
}

/* Frees the line. */
static bool work_shifts(worker *w, px_line *line, px_error *error)
{
    while (line) {
        const px_shift_ending ending =
            px_work_shift(line, w->settings, &w->record, w->monitor, error);
        px_line_free(line);
        line = NULL;
        if (ending != PX_SHIFT_CUT || !w->record.was_welcome)
            return ending == PX_SHIFT_DONE;
        px_tell(w->monitor, PX_NOTE, "%s; trying again", error->message);
        if (!redial(w, &line, error))
            return false;
    }
    return true;
}

bool px_work_for_node(const px_worker_settings *settings, const px_monitor *monitor,
                      px_error *error)
{
    worker w = {.settings = settings, .monitor = monitor};
    bool hopeless;
    px_line *line = dial(&w, &hopeless, error);
    const bool has_worked = line && work_shifts(&w, line, error);
    if (has_worked)
        px_tell(monitor, PX_NOTE, "%" PRIu64 " evaluations, %" PRIu64 " improvement%s",
                w.record.evaluations, w.record.improvements, px_plural(w.record.improvements));
    return has_worked;
}
