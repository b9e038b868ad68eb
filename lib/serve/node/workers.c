/* Workers come, say who they are and what they have done, and go. Nothing they say is trusted. */
#include "base/clock.h"
#include "serve/node/caption.h"
#include "serve/node/json.h"
#include "serve/node/parts.h"

#include <math.h>
#include <stdlib.h>

/* Solutions get more room once there is a problem. */
const px_house_rules px_worker_rules = {.most_guests = 4096,
                                        .most_text = 4 << 10,
                                        .most_binary = 64 << 10,
                                        .most_unfinished = 1 << 30,
                                        .messages_a_second = 100,
                                        .bytes_a_second = 8 << 20,
                                        .patience = 5};

/* In seconds. A browser may wake a hidden page only once a minute. */
static const double PATIENCE_AFTER_HELLO = 90, SHORTEST_RATE_WINDOW = 0.5;

/* What no particle reaches in a second. */
static const double MOST_EVALUATIONS = 1e10, MOST_UPDATES = 1e7;

enum { MOST_CORES = 1 << 16 };

px_visit *px_stint_open(px_control *c, px_guest *guest)
{
    px_stint *stint = malloc(sizeof *stint);
    if (!stint)
        return NULL;
    const double now = px_now();
    *stint = (px_stint){.visit = {&c->settings.usher, guest, .door = PX_JOIN_DOOR},
                        .last_pulse = now,
                        .rate_since = now};
    TAILQ_INSERT_TAIL(&c->stints, stint, among_all);
    return &stint->visit;
}

void px_stint_weigh(px_control *c, px_stint *stint)
{
    c->working_particles -= stint->weight;
    stint->weight = stint->recruit && !stint->is_paused ? stint->particles : 0;
    c->working_particles += stint->weight;
}

static void discharge(px_control *c, px_stint *stint, const char *reason)
{
    px_recruit *recruit = stint->recruit;
    if (!recruit)
        return;
    px_tell(c->settings.monitor, PX_DETAIL, "%s has %s%s", recruit->badge.name,
            reason ? "been dropped: " : "left", reason ? reason : "");
    px_withdraw_solution(c, stint);
    stint->recruit = NULL;
    px_stint_weigh(c, stint);
    c->busy_count -= stint->is_busy;
    c->has_news = true;
    px_muster_depart(&c->muster, recruit);
}

void px_stint_expel(px_control *c, px_stint *stint, const char *reason)
{
    px_visit_dismiss(&stint->visit, px_memo_saying("error", reason));
    discharge(c, stint, reason);
}

void px_stint_close(px_control *c, px_stint *stint, const char *reason)
{
    discharge(c, stint, reason);
    TAILQ_REMOVE(&c->stints, stint, among_all);
    px_visit_free(&stint->visit);
    free(stint);
}

/*
 * A worker may be back before its old connection is seen to be dead. But two pages may also share a
 * token, and a new one keeps them from ousting each other for ever.
 */
static px_recruit *identify(px_control *c, px_span token, px_error *error)
{
    px_recruit *recruit = px_muster_find(&c->muster, token);
    if (!recruit)
        return px_muster_enlist(&c->muster, error);
    if (recruit->stint) {
        if (!px_recruit_renew_token(recruit, error))
            return NULL;
        px_stint_expel(c, recruit->stint, "another connection has this worker's token");
    }
    return recruit;
}

static void welcome(px_control *c, px_stint *stint)
{
    const px_recruit *recruit = stint->recruit;
    px_text memo = px_memo_begin("welcome");
    px_json_put_count(&memo, "protocol", PX_PROTOCOL_VERSION);
    px_json_put_count(&memo, "worker", recruit->badge.id);
    px_json_put_text(&memo, "name", recruit->badge.name);
    px_json_put_text(&memo, "token", recruit->token);
    px_visit_reply(&stint->visit, px_memo_seal(&memo));

    px_house_rules *rules = c->settings.usher.rules(stint->visit.guest);
    rules->patience = PATIENCE_AFTER_HELLO;
    if (c->campaign)
        rules->most_binary =
            px_max(rules->most_binary, px_longest_solution(c->campaign->brief.digraph));
    px_tell(c->settings.monitor, PX_DETAIL, "%s has joined: a %s with %zu core%s",
            recruit->badge.name, px_device_type_names[recruit->badge.device],
            (size_t)recruit->cores, px_plural(recruit->cores));
    c->has_news = true;
}

static bool hear_hello(px_control *c, px_stint *stint, const px_json *hello, px_error *error)
{
    uint64_t protocol = 0, cores = 1;
    px_span device_name = px_span_of(""), system = device_name, name = system, token = name;
    px_device_type device;
    if (!px_json_get_count(hello, "protocol", UINT32_MAX, &protocol, error))
        return false;
    if (protocol != PX_PROTOCOL_VERSION)
        return px_fail(error, "this server speaks version %d of the protocol, not %u",
                       PX_PROTOCOL_VERSION, (unsigned)protocol);
    if (!px_json_get_text(hello, "device", &device_name, error) ||
        !px_find_device_type(device_name, &device, error) ||
        !px_json_get_text(hello, "system", &system, error) ||
        !px_json_get_text(hello, "name", &name, error) ||
        !px_json_get_text(hello, "token", &token, error) ||
        !px_json_get_count(hello, "cores", MOST_CORES, &cores, error))
        return false;

    px_recruit *recruit = identify(c, token, error);
    if (!recruit)
        return false;
    recruit->badge.device = device;
    recruit->cores = px_max(1, cores);
    px_make_caption(recruit->system, sizeof recruit->system, system);
    px_muster_name(&c->muster, recruit, name);
    px_muster_arrive(&c->muster, recruit, stint);
    stint->recruit = recruit;
    welcome(c, stint);
    return true;
}

static void measure_rate(px_stint *stint, uint64_t evaluations, double now)
{
    stint->rate_evaluations += (double)evaluations;
    if (now - stint->rate_since < SHORTEST_RATE_WINDOW)
        return;
    stint->rate = stint->rate_evaluations / (now - stint->rate_since);
    stint->rate_since = now;
    stint->rate_evaluations = 0;
}

static void add_count(uint64_t *total, uint64_t count)
{
    if (__builtin_add_overflow(*total, count, total))
        *total = UINT64_MAX;
}

/* Counts cannot be checked, but they can be impossible. */
static bool credit(px_control *c, px_stint *stint, uint64_t evaluations, uint64_t updates,
                   px_error *error)
{
    px_campaign *campaign = c->campaign;
    px_service *service = &stint->recruit->service;
    const double labour = (double)service->most_particles * (px_campaign_seconds(campaign) + 1);
    if ((double)service->evaluations + (double)evaluations > MOST_EVALUATIONS * labour ||
        (double)updates > MOST_UPDATES * labour)
        return px_fail(error, "its particles cannot have done so much");
    add_count(&service->evaluations, evaluations);
    add_count(&campaign->brief.design->evaluations, evaluations);
    campaign->iterations += (double)updates / (double)px_max(1, c->working_particles);
    campaign->board.iterations = (size_t)fmin(campaign->iterations, UINT32_MAX);
    return true;
}

static bool hear_pulse(px_control *c, px_stint *stint, const px_json *pulse, px_error *error)
{
    uint64_t problem = 0, evaluations = 0, updates = 0, particles = 0;
    bool is_paused = false;
    if (!px_json_get_count(pulse, "problem", UINT32_MAX, &problem, error) ||
        !px_json_get_count(pulse, "evaluations", PX_JSON_MOST_COUNT, &evaluations, error) ||
        !px_json_get_count(pulse, "updates", PX_JSON_MOST_COUNT, &updates, error) ||
        !px_json_get_count(pulse, "particles", MOST_CORES, &particles, error) ||
        !px_json_get_flag(pulse, "paused", &is_paused, error))
        return false;
    const bool counts =
        c->campaign && problem == c->campaign->serial && stint->recruit->service.most_particles > 0;
    if (counts && !credit(c, stint, evaluations, updates, error))
        return false;
    stint->last_pulse = px_now();
    measure_rate(stint, counts ? evaluations : 0, stint->last_pulse);
    c->has_news |= evaluations > 0 || is_paused != stint->is_paused;
    stint->is_paused = is_paused;
    px_stint_weigh(c, stint);
    if (stint->is_busy && stint->particles == 0 && particles == 0) {
        stint->is_busy = false;
        c->busy_count--;
    }
    stint->wants_standing = true;
    px_visit_wake(&stint->visit);
    return true;
}

static bool hear_text(px_control *c, px_stint *stint, px_span text, px_error *error)
{
    PX_AUTO_POINTER(px_json) json = px_json_parse(text, error);
    px_span type = px_span_of("");
    if (!json || !px_json_get_text(json, "type", &type, error))
        return false;
    if (!stint->recruit)
        return px_span_is(type, "hello") ? hear_hello(c, stint, json, error)
                                         : px_fail(error, "the first message must be a hello");
    return px_span_is(type, "pulse")
               ? hear_pulse(c, stint, json, error)
               : px_fail(error, "a worker cannot send \"%s\" now", px_excerpt_of(type).text);
}

static bool hear(px_control *c, px_stint *stint, px_message_kind kind, px_text *content,
                 px_error *error)
{
    if (kind == PX_TEXT_MESSAGE)
        return hear_text(c, stint, px_text_span(content), error);
    return stint->recruit ? px_submit_solution(c, stint, content, error)
                          : px_fail(error, "the first message must be a hello");
}

void px_stint_receive(px_control *c, px_stint *stint, px_message_kind kind, px_text *content)
{
    px_error error;
    if (!hear(c, stint, kind, content, &error))
        px_stint_expel(c, stint, error.message);
}
