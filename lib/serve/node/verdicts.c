/*
 * Solutions wait in line for their check, one for each worker at most. So no worker can delay
 * another's by more than one check, and all together get only a share of the node's time.
 */
#include "base/clock.h"
#include "serve/node/json.h"
#include "serve/node/parts.h"

#include <math.h>

enum { MOST_OFFENCES = 3, MOST_LINE_BYTES = 256 << 20 };

/* Checks go on for so many seconds, and then the gate has a break of so many for each of those. */
static const double LONGEST_SITTING = 0.005, BREAK_PER_SECOND = 0.5;

static void pass_verdict(px_stint *stint, bool has_improved, double cost, const char *objection)
{
    px_text memo = px_memo_begin("verdict");
    px_json_put_flag(&memo, "accepted", !objection);
    px_json_put_flag(&memo, "improved", has_improved);
    px_json_put_real(&memo, "cost", cost);
    if (objection)
        px_json_put_text(&memo, "reason", objection);
    px_visit_reply(&stint->visit, px_memo_seal(&memo));
}

/* A late one is no offence. */
static bool is_timely(const px_control *c, px_stint *stint, const px_packet *packet)
{
    if (c->campaign && packet->problem == c->campaign->serial && px_campaign_has_begun(c->campaign))
        return true;
    pass_verdict(stint, false, NAN, "it is not for the problem in hand");
    return false;
}

bool px_submit_solution(px_control *c, px_stint *stint, px_text *content, px_error *error)
{
    px_packet packet;
    if (!px_decode_packet(px_text_span(content), &packet, error))
        return false;
    if (packet.kind != PX_PACKET_SOLUTION)
        return px_fail(error, "a worker's binary messages must be solutions");
    if (stint->solution.length > 0)
        return px_fail(error, "a solution must wait for the verdict on the one before");
    if (c->line_bytes > MOST_LINE_BYTES) {
        pass_verdict(stint, false, NAN, "too many solutions are waiting");
    } else if (is_timely(c, stint, &packet)) {
        stint->solution = *content;
        *content = (px_text){0};
        c->line_bytes += stint->solution.length;
        TAILQ_INSERT_TAIL(&c->line, stint, in_line);
    }
    return true;
}

static px_text take_from_line(px_control *c, px_stint *stint)
{
    const px_text solution = stint->solution;
    stint->solution = (px_text){0};
    c->line_bytes -= solution.length;
    if (solution.length > 0)
        TAILQ_REMOVE(&c->line, stint, in_line);
    return solution;
}

void px_withdraw_solution(px_control *c, px_stint *stint)
{
    px_text solution = take_from_line(c, stint);
    px_text_free(&solution);
}

static void reject(px_control *c, px_stint *stint, const char *fault)
{
    px_recruit *recruit = stint->recruit;
    px_tell(c->settings.monitor, PX_DETAIL, "a solution from %s is wrong: %s", recruit->badge.name,
            fault);
    pass_verdict(stint, false, NAN, fault);
    if (++recruit->offences >= MOST_OFFENCES)
        px_stint_expel(c, stint, "too many of its solutions were wrong");
}

static bool judge(px_control *c, px_stint *stint, px_span message, px_error *error)
{
    px_campaign *campaign = c->campaign;
    px_recruit *recruit = stint->recruit;
    const px_service *service = &recruit->service;
    px_packet packet;
    if (!px_decode_packet(message, &packet, error))
        return false;
    if (!is_timely(c, stint, &packet))
        return true;
    /* A worker that has lost its connection, and so its verdict, sends its best again. */
    if (service->best.length > 0 && px_span_equal(packet.body, px_text_span(&service->best))) {
        pass_verdict(stint, false, px_campaign_price(campaign, service->best_cost), NULL);
        return true;
    }
    px_error fault;
    if (!px_campaign_examine(campaign, &packet, &fault)) {
        reject(c, stint, fault.message);
        return true;
    }
    bool has_improved;
    if (!px_campaign_accept(campaign, recruit, &has_improved, error))
        return false;
    px_muster_keep(&c->muster, recruit, campaign->offer.cost, packet.body);
    pass_verdict(stint, has_improved, px_campaign_price(campaign, campaign->offer.cost), NULL);
    c->has_news = true;
    return true;
}

static bool judge_first(px_control *c, px_error *error)
{
    px_stint *stint = TAILQ_FIRST(&c->line);
    PX_AUTO(px_text) message = take_from_line(c, stint);
    return judge(c, stint, px_text_span(&message), error);
}

bool px_judge_solutions(px_control *c, px_error *error)
{
    const double began = px_now();
    if (began < c->next_check)
        return true;
    while (!TAILQ_EMPTY(&c->line) && px_now() - began < LONGEST_SITTING) {
        if (!judge_first(c, error))
            return false;
    }
    const double now = px_now();
    c->next_check = now + BREAK_PER_SECOND * (now - began);
    return true;
}
