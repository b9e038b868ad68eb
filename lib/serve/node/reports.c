/* How things stand, in JSON: for the panels as they watch, and as statistics to keep. */
#include "base/clock.h"
#include "serve/node/json.h"
#include "serve/node/parts.h"

#include <math.h>

/* Seconds without a pulse after which a worker's rate is no longer believed. */
static const double RATE_LIFE = 5;

const char *px_control_state_name(const px_control *c)
{
    if (c->bundle)
        return "loading";
    if (!c->campaign)
        return "empty";
    return c->campaign->is_running              ? "running"
           : px_campaign_has_begun(c->campaign) ? "stopped"
                                                : "ready";
}

static void put_seconds(px_text *json, double seconds)
{
    px_json_put_real(json, "seconds", round(seconds * 1e6) / 1e6);
}

static void put_problem(px_text *json, const px_campaign *campaign)
{
    if (!campaign) {
        px_json_put_text(json, "problem", NULL);
        return;
    }
    const px_network *network = campaign->brief.network;
    px_json_open(json, "problem", '{');
    px_json_put_count(json, "id", campaign->serial);
    px_json_put_text(json, "name", campaign->brief.name);
    px_json_put_count(json, "nodes", network->nodes.count);
    px_json_put_count(json, "arcs", px_named_arc_count(network));
    px_json_put_count(json, "scenarios", px_scenario_count(network));
    px_json_close(json, '}');
}

static void put_progress(px_text *json, const px_campaign *campaign)
{
    static const char *const endings[] = {[PX_ENDED_OPTIMAL] = "optimal",
                                          [PX_ENDED_AT_GAP] = "gap",
                                          [PX_ENDED_AT_LIMIT] = "limit",
                                          [PX_ENDED_BY_USER] = "panel"};
    const px_figures figures = px_campaign_figures(campaign);
    px_json_put_text(json, "ending", campaign ? endings[campaign->ending] : NULL);
    put_seconds(json, campaign ? px_campaign_seconds(campaign) : 0);
    px_json_put_real(json, "cost", figures.cost);
    px_json_put_real(json, "bound", figures.bound);
    px_json_put_real(json, "gap", figures.gap);
    px_json_put_count(json, "evaluations", campaign ? campaign->brief.design->evaluations : 0);
}

static void put_worker(px_text *json, const px_control *c, const px_recruit *recruit, double now)
{
    const px_stint *stint = recruit->stint;
    const px_service *service = &recruit->service;
    const size_t particles = stint && px_control_is_running(c) ? stint->weight : 0;
    const bool has_rate = particles > 0 && now - stint->last_pulse < RATE_LIFE;
    px_json_open(json, NULL, '{');
    px_json_put_count(json, "id", recruit->badge.id);
    px_json_put_text(json, "name", recruit->badge.name);
    px_json_put_text(json, "device", px_device_type_names[recruit->badge.device]);
    px_json_put_text(json, "system", recruit->system);
    px_json_put_count(json, "cores", recruit->cores);
    px_json_put_count(json, "particles", particles);
    px_json_put_flag(json, "paused", stint && stint->is_paused);
    px_json_put_flag(json, "connected", stint);
    px_json_put_real(json, "rate", has_rate ? round(stint->rate) : 0);
    px_json_put_count(json, "evaluations", service->evaluations);
    px_json_put_real(json, "best", px_campaign_price(c->campaign, service->best_cost));
    px_json_put_count(json, "improvements", service->improvements);
    px_json_close(json, '}');
}

static void put_workers(px_text *json, const px_control *c)
{
    const double now = px_now();
    px_json_open(json, "workers", '[');
    for (const px_recruit *r = TAILQ_FIRST(&c->muster.all); r; r = TAILQ_NEXT(r, by_id))
        put_worker(json, c, r, now);
    px_json_close(json, ']');
}

static void put_solution(px_text *json, const px_campaign *campaign, size_t index)
{
    const px_improvement *step = &campaign->brief.design->trace[index];
    const px_badge *finder = step->particle != PX_NONE ? &campaign->finders[step->particle] : NULL;
    const char *own_source = index == 0 ? "start" : "bound";
    px_json_open(json, NULL, '{');
    put_seconds(json, step->seconds);
    px_json_put_real(json, "cost", px_campaign_price(campaign, step->cost));
    px_json_put_real(json, "bound", px_campaign_price(campaign, campaign->bounds[index]));
    px_json_put_real(json, "worker", finder ? (double)finder->id : NAN);
    px_json_put_text(json, "name", finder ? finder->name : own_source);
    px_json_put_text(json, "device", finder ? px_device_type_names[finder->device] : own_source);
    px_json_close(json, '}');
}

static void put_solutions(px_text *json, const char *key, const px_campaign *campaign, size_t from,
                          size_t end)
{
    px_json_open(json, key, '[');
    for (size_t i = from; i < end; i++)
        put_solution(json, campaign, i);
    px_json_close(json, ']');
}

px_message *px_report_state(const px_control *c)
{
    px_text memo = px_memo_begin("state");
    px_json_put_text(&memo, "state", px_control_state_name(c));
    put_problem(&memo, c->campaign);
    put_progress(&memo, c->campaign);
    px_json_put_real(&memo, "limit", c->settings.seconds);
    px_json_open(&memo, "particles", '{');
    for (size_t type = 0; type < PX_DEVICE_TYPES; type++)
        px_json_put_count(&memo, px_device_type_names[type],
                          c->settings.allowances.particles[type]);
    px_json_close(&memo, '}');
    px_json_put_text(&memo, "join", c->join_link);
    put_workers(&memo, c);
    return px_memo_seal(&memo);
}

px_message *px_report_solutions(const px_campaign *campaign, size_t from, size_t end)
{
    px_text memo = px_memo_begin("solutions");
    px_json_put_count(&memo, "problem", campaign->serial);
    px_json_put_count(&memo, "from", from);
    put_solutions(&memo, "items", campaign, from, end);
    return px_memo_seal(&memo);
}

px_message *px_report_statistics(const px_control *c)
{
    const px_campaign *campaign = c->campaign;
    const bool is_proven = px_campaign_due_ending(campaign) == PX_ENDED_OPTIMAL;
    px_text json = {0};
    px_json_open(&json, NULL, '{');
    put_problem(&json, campaign);
    px_json_put_text(&json, "status", is_proven ? "optimal" : "feasible");
    put_progress(&json, campaign);
    put_workers(&json, c);
    put_solutions(&json, "solutions", campaign, 0, campaign->bound_count);
    px_text_put(&json, "}\n");
    return px_message_take(PX_TEXT_MESSAGE, &json);
}
