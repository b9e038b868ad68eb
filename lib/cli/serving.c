#include "cli/serving.h"

#include "base/clock.h"
#include "cli/bureau.h"
#include "cli/signals.h"

#include <omp.h>
#include <stdio.h>

/* Seconds: between the gate's turns while a problem is loaded, and for the goodbyes. */
static const double TURN_INTERVAL = 0.02, DRAIN_TIME = 1;

/* It must stay where it is. */
typedef struct {
    px_app *app;
    px_monitor loader;
    px_bureau bureau;
    px_planning *planning; /* the present problem, or NULL */
    px_control *control;
    px_gate *gate;
    double next_turn; /* during an upload */
} server;

static void server_free(server *s)
{
    px_gate_free(s->gate);
    px_control_free(s->control);
    px_bureau_discard(s->planning);
}

static bool is_loading_upload(const server *s)
{
    return s->control && px_control_upload(s->control);
}

/* Remarks on an upload are for whoever sent it. */
static void pass_on(void *context, px_verbosity verbosity, const char *message)
{
    server *s = context;
    const bool is_for_panels = verbosity == PX_NOTE && is_loading_upload(s);
    if (is_for_panels)
        px_control_note(s->control, message);
    px_tell(&s->app->console.monitor, is_for_panels ? PX_DETAIL : verbosity, "%s", message);
}

static bool keep_serving(void *context, double share, const char *status)
{
    server *s = context;
    const bool goes_on = px_progress(&s->app->console.monitor, share, "%s", status);
    if (!goes_on || !is_loading_upload(s))
        return goes_on;
    if (px_now() >= s->next_turn) {
        double leisure;
        px_error error;
        px_gate_turn(s->gate, 0);
        if (!px_control_work(s->control, &leisure, &error))
            px_console_say(&s->app->console, error.message);
        s->next_turn = px_now() + TURN_INTERVAL;
    }
    return !px_control_is_upload_cancelled(s->control);
}

static px_finder finder_of(void *context, const px_improvement *step)
{
    const server *s = context;
    const px_badge *badge = &px_control_campaign(s->control)->finders[step->particle];
    return (px_finder){badge->name, px_device_type_names[badge->device]};
}

static bool write_flows(void *context, px_text *text, px_error *error)
{
    const server *s = context;
    return px_bureau_flows(s->planning, text, error);
}

/* For --stats, which counts the runs of every problem. */
static double seconds_searched(const server *s)
{
    const px_campaign *campaign = px_control_campaign(s->control);
    return campaign ? px_campaign_seconds(campaign) : 0;
}

/* Workers are shown it, and have no business with its folder. */
static const char *name_of(const px_planning *p)
{
    const char *slash = strrchr(p->header->file, '/');
    return slash ? slash + 1 : p->header->file;
}

/* From the operands if there is no upload. A failure leaves the present problem as it is. */
static bool load(server *s, const px_upload *upload, px_error *error)
{
    px_planning *p = px_bureau_load(&s->bureau, upload, error);
    if (!p)
        return false;
    const px_campaign_brief brief = {name_of(p), &p->network, &p->reduction.digraph, &p->design,
                                     &p->settings};
    const double seconds = seconds_searched(s);
    if (!px_control_adopt(s->control, &brief, error)) {
        px_bureau_discard(p);
        return false;
    }
    p->finder_of = finder_of;
    p->finder_context = s;
    px_bureau_discard(s->planning);
    s->planning = p;
    s->app->compute.seconds += seconds;
    return true;
}

static void load_upload(server *s)
{
    px_error error;
    if (load(s, px_control_upload(s->control), &error))
        return;
    px_tell(&s->app->console.monitor, PX_DETAIL, "an upload was refused: %s", error.message);
    px_control_refuse_upload(s->control, error.message);
}

static bool open_control(server *s, const px_serving_request *r, px_error *error)
{
    const bool is_batch = r->planning.seconds > 0 || r->planning.iterations > 0;
    px_control_settings settings = {.quorum = is_batch && r->quorum == PX_NO_QUORUM ? 1 : r->quorum,
                                    .seconds =
                                        r->planning.seconds > 0 ? r->planning.seconds : INFINITY,
                                    .is_batch = is_batch,
                                    .usher = {px_guest_wake, px_guest_dismiss, px_guest_rules},
                                    .monitor = &s->app->console.monitor,
                                    .write_flows = write_flows,
                                    .context = s};
    if (!px_parse_allowances(r->allowances, &settings.allowances, error))
        return px_fail_within(error, "--particles: ");
    s->control = px_control_new(&settings, error);
    return s->control;
}

static bool open_gate(server *s, const px_serving_request *r, px_error *error)
{
    px_gate_settings settings = {.address = r->address     ? r->address
                                            : r->is_on_lan ? PX_LAN_ADDRESS
                                                           : PX_DEFAULT_ADDRESS};
    px_control_host(s->control, &settings);
    s->gate = px_gate_open(&settings, error);
    if (s->gate)
        px_control_set_link(s->control, px_gate_link(s->gate, PX_JOIN_DOOR));
    return s->gate;
}

/* Even under -q, since the server is of no use without them. */
static void show_links(server *s)
{
    px_console_clear(&s->app->console);
    fprintf(stderr, "panel: %s\njoin: %s\n", px_gate_link(s->gate, PX_PANEL_DOOR),
            px_gate_link(s->gate, PX_JOIN_DOOR));
    if (!px_gate_is_local(s->gate))
        px_tell(&s->app->console.monitor, PX_NOTE,
                "other machines can connect, and nothing is encrypted; whoever has the join link "
                "gets the network's numbers");
}

static bool attend(server *s, px_error *error)
{
    for (;;) {
        double leisure;
        if (px_stop_signal())
            px_control_wind_up(s->control);
        else if (px_control_upload(s->control))
            load_upload(s);
        if (!px_control_work(s->control, &leisure, error))
            return false;
        if (px_control_is_over(s->control))
            return true;
        if (s->planning)
            px_bureau_save(&s->bureau, s->planning);
        px_gate_turn(s->gate, leisure);
    }
}

/* The summary's seconds are those of the search, without the waits before, within and after it. */
static bool finish(server *s, px_error *error)
{
    px_control_close(s->control);
    px_gate_drain(s->gate, DRAIN_TIME);
    s->app->compute.seconds += seconds_searched(s);
    if (s->planning)
        s->planning->settings.started = px_now() - seconds_searched(s);
    return px_bureau_finish(&s->bureau, s->planning, error);
}

bool px_serve(px_app *app, const void *request, px_error *error)
{
    const px_serving_request *r = request;
    if (r->address && r->is_on_lan)
        return px_fail_usage(error, "give --listen or --lan, not both");
    /* Each problem forks children, which is safe only while there is one thread. */
    app->threads = 1;
    omp_set_num_threads(1);

    PX_AUTO(server) s = {.app = app, .loader = {pass_on, keep_serving, &s}};
    s.bureau = (px_bureau){app, &r->planning, .monitor = &s.loader};
    if (!open_control(&s, r, error) || !px_bureau_open(&s.bureau, error))
        return false;
    px_defer_signals();
    if (!px_planning_wants_search(app, &r->planning)) {
        s.planning = px_bureau_load(&s.bureau, NULL, error);
        return s.planning;
    }
    if (!open_gate(&s, r, error) || (app->operands.count > 0 && !load(&s, NULL, error)))
        return false;
    show_links(&s);
    return attend(&s, error) && finish(&s, error);
}
