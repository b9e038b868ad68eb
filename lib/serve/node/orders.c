/* What workers are sent: the problem, how many particles to run, and each new best. */
#include "base/clock.h"
#include "serve/node/json.h"
#include "serve/node/parts.h"

#include <math.h>

/*
 * After a new best is announced, the next waits for a pause that grows with the crowd, so that
 * sending takes only a share of the time. These are its seconds.
 */
static const double SHORTEST_PAUSE = 0.02, PAUSE_PER_WORKER = 5e-5, PAUSE_PER_BYTE = 1e-8;

void px_wake_workers(const px_control *c)
{
    for (px_stint *stint = TAILQ_FIRST(&c->stints); stint; stint = TAILQ_NEXT(stint, among_all))
        px_visit_wake(&stint->visit);
}

double px_announce_best(px_control *c)
{
    if (!c->campaign || c->best_edition == px_board_edition(&c->campaign->board))
        return INFINITY;
    if (px_now() < c->next_announcement)
        return c->next_announcement;
    px_message *best = px_campaign_best(c->campaign);
    if (!best)
        return INFINITY;
    px_message_free(c->best);
    c->best = best;
    c->best_edition = px_board_edition(&c->campaign->board);
    const double pause = PAUSE_PER_WORKER + PAUSE_PER_BYTE * (double)best->content.length;
    c->next_announcement = px_now() + fmax(SHORTEST_PAUSE, pause * (double)c->muster.present_count);
    px_wake_workers(c);
    return INFINITY;
}

/* NULL if it should work. */
static const char *reason_to_rest(const px_control *c, const px_recruit *recruit)
{
    if (!c->campaign)
        return "there is no problem yet";
    if (c->campaign->ending == PX_ENDED_OPTIMAL)
        return "the best flows are proven optimal";
    if (!c->campaign->is_running)
        return px_campaign_has_begun(c->campaign) ? "the search has stopped"
                                                  : "the search has not started yet";
    return c->settings.allowances.particles[recruit->badge.device] == 0
               ? "devices of this type are allowed no particles"
               : NULL;
}

static px_message *order_rest(px_control *c, px_stint *stint, const char *reason)
{
    stint->rest_reason = reason;
    stint->particles = 0;
    px_stint_weigh(c, stint);
    px_text memo = px_memo_begin("rest");
    px_json_put_text(&memo, "reason", reason);
    return px_memo_seal(&memo);
}

static px_message *hand_over_problem(px_control *c, px_stint *stint)
{
    /* It never shrinks, since a solution of the last problem may be on its way. */
    size_t *most_binary = &c->settings.usher.rules(stint->visit.guest)->most_binary;
    *most_binary = px_max(*most_binary, px_longest_solution(c->campaign->brief.digraph));
    stint->problem = c->campaign->serial;
    stint->edition = 1;
    stint->particles = 0;
    return px_message_hold(c->campaign->problem);
}

static px_message *order_work(px_control *c, px_stint *stint, size_t particles)
{
    px_recruit *recruit = stint->recruit;
    recruit->service.most_particles = px_max(recruit->service.most_particles, particles);
    stint->rest_reason = NULL;
    stint->particles = particles;
    px_stint_weigh(c, stint);
    c->busy_count += !stint->is_busy;
    stint->is_busy = c->has_news = true;

    /* Each has numbers, and so random streams, of its own. A browser counts in 32 bits. */
    px_text memo = px_memo_begin("work");
    px_json_put_count(&memo, "problem", stint->problem);
    px_json_put_count(&memo, "particles", particles);
    px_json_put_count(&memo, "first", (recruit->badge.id - 1) * PX_MOST_ALLOWANCE & INT32_MAX);
    return px_memo_seal(&memo);
}

/* What brings its orders up to date, or NULL. */
static px_message *next_order(px_control *c, px_stint *stint)
{
    const px_recruit *recruit = stint->recruit;
    const char *reason = reason_to_rest(c, recruit);
    if (reason)
        return reason != stint->rest_reason ? order_rest(c, stint, reason) : NULL;
    if (stint->problem != c->campaign->serial)
        return hand_over_problem(c, stint);
    const size_t particles =
        px_min(recruit->cores, c->settings.allowances.particles[recruit->badge.device]);
    return particles != stint->particles ? order_work(c, stint, particles) : NULL;
}

static px_message *report_standing(const px_control *c, px_stint *stint)
{
    const px_figures figures = px_campaign_figures(c->campaign);
    stint->wants_standing = false;
    px_text memo = px_memo_begin("standing");
    px_json_put_text(&memo, "state", px_control_state_name(c));
    px_json_put_text(&memo, "name", c->campaign ? c->campaign->brief.name : NULL);
    px_json_put_real(&memo, "cost", figures.cost);
    px_json_put_real(&memo, "bound", figures.bound);
    px_json_put_count(&memo, "workers", c->muster.present_count);
    px_json_put_count(&memo, "improvements", stint->recruit->service.improvements);
    return px_memo_seal(&memo);
}

px_message *px_stint_next(px_control *c, px_stint *stint)
{
    if (!stint->recruit)
        return NULL;
    px_message *order = next_order(c, stint);
    if (order)
        return order;
    if (stint->wants_standing)
        return report_standing(c, stint);
    if (!c->best || stint->problem != c->campaign->serial || stint->edition >= c->best_edition)
        return NULL;
    stint->edition = c->best_edition;
    return px_message_hold(c->best);
}
