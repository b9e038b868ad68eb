/* The node's life: problems, runs and their end; and its side of the gate. */
#include "base/clock.h"
#include "serve/node/parts.h"

#include <math.h>
#include <stdlib.h>

/* Seconds: between looks at the bound, and at all else; and for the workers' last words. */
static const double BUSY_WAIT = 0.02, IDLE_WAIT = 0.25, GRACE = 2;

px_control *px_control_new(const px_control_settings *settings, px_error *error)
{
    px_control *c = px_allocate(sizeof *c, error);
    if (!c)
        return NULL;
    c->settings = *settings;
    c->last_call = INFINITY;
    px_muster_open(&c->muster);
    TAILQ_INIT(&c->stints);
    TAILQ_INIT(&c->line);
    TAILQ_INIT(&c->viewers);
    return c;
}

void px_control_free(px_control *c)
{
    if (!c)
        return;
    px_muster_free(&c->muster);
    px_message_free(c->best);
    px_bundle_free(c->bundle);
    px_campaign_free(c->campaign);
    free(c);
}

void px_control_set_link(px_control *c, const char *join_link)
{
    c->join_link = join_link;
}

const px_campaign *px_control_campaign(const px_control *c)
{
    return c->campaign;
}

/* The gate's calls. A visit is the first member of a stint or a viewer. */

static void *arrive(void *context, px_guest *guest, px_door door)
{
    return door == PX_JOIN_DOOR ? px_stint_open(context, guest) : px_viewer_open(context, guest);
}

static void receive(void *context, void *own, px_message_kind kind, px_text *content)
{
    const px_visit *visit = own;
    if (visit->is_dismissed)
        return;
    if (visit->door == PX_JOIN_DOOR)
        px_stint_receive(context, own, kind, content);
    else
        px_viewer_receive(context, own, kind, content);
}

static px_message *next(void *context, void *own)
{
    px_visit *visit = own;
    if (visit->reply_count > 0 || visit->is_dismissed)
        return px_visit_next(visit);
    return visit->door == PX_JOIN_DOOR ? px_stint_next(context, own) : px_viewer_next(context, own);
}

static void leave(void *context, void *own, const char *reason)
{
    const px_visit *visit = own;
    if (visit->door == PX_JOIN_DOOR)
        px_stint_close(context, own, reason);
    else
        px_viewer_close(context, own);
}

static px_message *download(void *context, const char *name)
{
    const px_control *c = context;
    if (!c->campaign)
        return NULL;
    if (strcmp(name, "stats.json") == 0)
        return px_report_statistics(c);
    PX_AUTO(px_text) flows = {0};
    px_error error;
    if (c->settings.write_flows(c->settings.context, &flows, &error))
        return px_message_take(PX_TEXT_MESSAGE, &flows);
    px_tell_panels(c, "error", error.message);
    return NULL;
}

void px_control_host(px_control *c, px_gate_settings *gate)
{
    gate->rules[PX_PANEL_DOOR] = px_panel_rules;
    gate->rules[PX_JOIN_DOOR] = px_worker_rules;
    gate->host = (px_host){arrive, receive, next, leave, download, c};
}

/* Problems. */

const px_upload *px_control_upload(const px_control *c)
{
    return c->bundle ? &c->bundle->upload : NULL;
}

bool px_control_is_upload_cancelled(const px_control *c)
{
    return c->is_cancelled;
}

static void end_upload(px_control *c)
{
    px_bundle_free(c->bundle);
    c->bundle = NULL;
    c->is_cancelled = false;
    c->has_urgent_news = true;
}

void px_control_refuse_upload(px_control *c, const char *reason)
{
    px_tell_panels(c, "error", c->is_cancelled ? "the loading was stopped" : reason);
    end_upload(c);
}

void px_control_note(px_control *c, const char *message)
{
    px_tell_panels(c, "note", message);
}

bool px_control_adopt(px_control *c, const px_campaign_brief *brief, px_error *error)
{
    const uint32_t serial = c->campaign ? c->campaign->serial + 1 : 1;
    px_campaign *campaign = px_campaign_new(brief, serial, c->settings.monitor, error);
    if (!campaign)
        return false;
    px_campaign_free(c->campaign);
    c->campaign = campaign;
    px_message_free(c->best);
    c->best = NULL;
    c->best_edition = 1; /* which PROBLEM has */
    px_muster_reset(&c->muster);
    end_upload(c);
    px_wake_workers(c);
    return true;
}

/* Runs. */

bool px_control_start(px_control *c, px_error *error)
{
    if (isfinite(c->last_call))
        return px_fail(error, "the server is ending");
    if (c->bundle)
        return px_fail(error, "the problem is still being loaded");
    if (!c->campaign)
        return px_fail(error, "there is no problem to solve; load one first");
    if (c->campaign->is_running)
        return true;
    const px_ending ending = px_campaign_due_ending(c->campaign);
    if (px_campaign_has_begun(c->campaign) && ending != PX_NOT_ENDED)
        return px_fail(error, ending == PX_ENDED_OPTIMAL ? "the best flows are proven optimal"
                                                         : "the gap is as small as --gap asks");
    px_campaign_start(c->campaign, c->settings.seconds);
    px_tell(c->settings.monitor, PX_DETAIL, "searching, with %zu worker%s", c->muster.present_count,
            px_plural(c->muster.present_count));
    c->settings.quorum = PX_NO_QUORUM;
    c->has_urgent_news = true;
    px_wake_workers(c);
    return true;
}

void px_control_stop(px_control *c, px_ending ending)
{
    if (!px_control_is_running(c))
        return;
    px_campaign_stop(c->campaign, ending);
    const px_figures figures = px_campaign_figures(c->campaign);
    px_tell(c->settings.monitor, PX_DETAIL, "stopped after %.3f s at cost %.15g, bound %.15g",
            c->campaign->seconds, figures.cost, figures.bound);
    c->has_urgent_news = true;
    px_wake_workers(c);
    if (c->settings.is_batch)
        px_control_wind_up(c);
}

void px_control_wind_up(px_control *c)
{
    c->last_call = fmin(c->last_call, px_now() + GRACE);
    px_control_stop(c, PX_ENDED_BY_USER);
}

bool px_control_is_over(const px_control *c)
{
    return isfinite(c->last_call) &&
           (px_now() >= c->last_call || (c->busy_count == 0 && TAILQ_EMPTY(&c->line)));
}

void px_control_close(px_control *c)
{
    px_text memo = px_memo_begin("bye");
    PX_AUTO_POINTER(px_message) bye = px_memo_seal(&memo);
    for (px_stint *s = TAILQ_FIRST(&c->stints); s; s = TAILQ_NEXT(s, among_all))
        px_visit_dismiss(&s->visit, px_message_hold(bye));
    for (px_viewer *v = TAILQ_FIRST(&c->viewers); v; v = TAILQ_NEXT(v, among_all)) {
        px_viewer_conclude(c, v);
        px_visit_dismiss(&v->visit, px_message_hold(bye));
    }
}

static bool has_quorum(const px_control *c)
{
    return c->campaign && !c->bundle && !isfinite(c->last_call) &&
           c->muster.present_count >= c->settings.quorum;
}

static bool follow_run(px_control *c, px_error *error)
{
    if (!px_campaign_raise_bound(c->campaign, error))
        return false;
    px_board_report(&c->campaign->board);
    const px_ending ending = px_campaign_due_ending(c->campaign);
    if (ending != PX_NOT_ENDED)
        px_control_stop(c, ending);
    return true;
}

bool px_control_work(px_control *c, double *leisure, px_error *error)
{
    if ((has_quorum(c) && !px_control_start(c, error)) || !px_judge_solutions(c, error) ||
        (px_control_is_running(c) && !follow_run(c, error)))
        return false;
    const bool is_running = px_control_is_running(c);
    if (!is_running && !c->bundle)
        px_progress(c->settings.monitor, NAN, "%s; %zu worker%s", px_control_state_name(c),
                    c->muster.present_count, px_plural(c->muster.present_count));

    double due = fmin(fmin(px_announce_best(c), px_refresh_panels(c)), c->last_call);
    if (!TAILQ_EMPTY(&c->line))
        due = fmin(due, c->next_check);
    if (is_running)
        due = fmin(due, c->campaign->brief.settings->deadline);
    *leisure = px_clamp(due - px_now(), 0, is_running ? BUSY_WAIT : IDLE_WAIT);
    return true;
}
