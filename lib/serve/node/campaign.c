#include "serve/node/campaign.h"

#include "base/clock.h"
#include "flow/network/decimal.h"
#include "flow/search/particle.h"

#include <math.h>
#include <stdlib.h>

/* Notes the bound beside each improvement that has none yet. */
static bool trace_bounds(px_campaign *c, px_error *error)
{
    const px_design *design = c->brief.design;
    if (!PX_RESERVE(c->bounds, c->bound_room, design->trace_count))
        return px_fail_memory(error);
    while (c->bound_count < design->trace_count)
        c->bounds[c->bound_count++] = design->bound;
    return true;
}

/* The board takes its times from the start, which must move on while the campaign stands still. */
static void set_clock(px_campaign *c)
{
    if (!c->is_running)
        c->brief.settings->started = px_now() - c->seconds;
}

bool px_campaign_raise_bound(px_campaign *c, px_error *error)
{
    if (!c->bounder)
        return true;
    const px_bound_news news = px_bound_child_exchange(c->bounder, &c->brief.design->best);
    set_clock(c);
    if (news.optimum && !px_board_post(&c->board, news.optimum, PX_NONE, error))
        return false;
    px_board_raise(&c->board, news.bound);
    if (news.has_died) {
        px_tell(c->board.monitor, PX_NOTE,
                "the bound's process has died; the bound stays as it is");
        px_bound_child_free(c->bounder);
        c->bounder = NULL;
    }
    return trace_bounds(c, error);
}

static bool prepare(px_campaign *c, px_error *error)
{
    const px_campaign_brief *b = &c->brief;
    const bool is_hybrid = b->settings->method == PX_DESIGN_HYBRID;
    const px_swarm_terms terms = {is_hybrid ? PX_HYBRID_PARTICLE : PX_BINARY_PARTICLE,
                                  b->settings->seed, b->settings->constant};
    px_text problem = {0};
    px_encode_problem(&problem, c->serial, terms, b->digraph, &b->design->best);
    c->problem = px_message_take(PX_BINARY_MESSAGE, &problem);
    c->offer = px_routing_take(b->digraph, &c->arena);
    if (is_hybrid) {
        c->blend = px_routing_take(b->digraph, &c->arena);
        c->merger = px_merger_take(b->digraph, &c->arena);
    }
    if (!c->problem || c->arena.failed)
        return px_fail_memory(error);

    c->bounder = px_bound_child_new(b->digraph, &b->design->best, error);
    if (!c->bounder)
        return false;
    set_clock(c);
    return px_board_open(&c->board, error) && px_campaign_raise_bound(c, error);
}

px_campaign *px_campaign_new(const px_campaign_brief *brief, uint32_t serial,
                             const px_monitor *monitor, px_error *error)
{
    px_campaign *c = px_allocate(sizeof *c, error);
    if (!c)
        return NULL;
    *c = (px_campaign){
        .brief = *brief,
        .serial = serial,
        .board = {brief->design, brief->digraph, brief->settings, .monitor = monitor}};
    if (prepare(c, error))
        return c;
    px_campaign_free(c);
    return NULL;
}

void px_campaign_start(px_campaign *c, double limit)
{
    set_clock(c);
    c->brief.settings->deadline = c->brief.settings->started + limit;
    c->is_running = true;
    c->ending = PX_NOT_ENDED;
    if (c->bounder)
        px_bound_child_pause(c->bounder, false);
}

void px_campaign_stop(px_campaign *c, px_ending ending)
{
    c->seconds = px_campaign_seconds(c);
    c->is_running = false;
    c->ending = ending;
    if (c->bounder)
        px_bound_child_pause(c->bounder, true);
}

px_ending px_campaign_due_ending(const px_campaign *c)
{
    const px_design_settings *settings = c->brief.settings;
    const double cost = c->brief.design->best.cost + settings->constant;
    const double bound = c->brief.design->bound + settings->constant;
    if (bound >= cost)
        return PX_ENDED_OPTIMAL;
    if (px_design_gap(cost, bound) <= settings->gap)
        return PX_ENDED_AT_GAP;
    const bool is_counted_out =
        settings->iterations > 0 && c->iterations >= (double)settings->iterations;
    return is_counted_out || px_now() >= settings->deadline ? PX_ENDED_AT_LIMIT : PX_NOT_ENDED;
}

bool px_campaign_examine(px_campaign *c, const px_packet *solution, px_error *error)
{
    return px_decode_routing(solution, c->brief.digraph, &c->offer, error);
}

/* Workers who start from one best and gain in different places thus all count, not just one. */
static const px_routing *blend_offer(px_campaign *c)
{
    if (!c->merger)
        return &c->offer;
    px_blend(c->merger, &c->blend, &c->brief.design->best, &c->offer);
    return c->blend.cost < c->offer.cost ? &c->blend : &c->offer;
}

bool px_campaign_accept(px_campaign *c, px_recruit *finder, bool *has_improved, px_error *error)
{
    px_service *service = &finder->service;
    const size_t edition = px_board_edition(&c->board);
    const size_t number = service->finder != PX_NONE ? service->finder : c->finder_count;
    if (!PX_RESERVE(c->finders, c->finder_room, number + 1))
        return px_fail_memory(error);
    const px_routing *routing = blend_offer(c);
    set_clock(c);
    if (!px_board_post(&c->board, routing, number, error))
        return false;
    *has_improved = px_board_edition(&c->board) != edition;
    if (*has_improved) {
        c->finders[number] = finder->badge;
        c->finder_count = px_max(c->finder_count, number + 1);
        service->finder = number;
        service->improvements++;
    }
    return trace_bounds(c, error);
}

px_message *px_campaign_best(const px_campaign *c)
{
    px_text best = {0};
    px_encode_best(&best, c->serial, c->brief.digraph, &c->brief.design->best);
    return px_message_take(PX_BINARY_MESSAGE, &best);
}

double px_campaign_seconds(const px_campaign *c)
{
    return c->is_running ? px_now() - c->brief.settings->started : c->seconds;
}

double px_campaign_price(const px_campaign *c, double cost)
{
    return isfinite(cost) ? px_tidy(cost + c->brief.settings->constant) : cost;
}

px_figures px_campaign_figures(const px_campaign *c)
{
    if (!c)
        return (px_figures){NAN, NAN, NAN};
    const double cost = px_campaign_price(c, c->brief.design->best.cost);
    const double bound = fmin(cost, px_campaign_price(c, c->brief.design->bound));
    return (px_figures){cost, bound, px_design_gap(cost, bound)};
}

void px_campaign_free(px_campaign *c)
{
    if (!c)
        return;
    px_bound_child_free(c->bounder);
    px_message_free(c->problem);
    free(c->finders);
    free(c->bounds);
    px_arena_free(&c->arena);
    free(c);
}
