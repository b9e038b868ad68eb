#include "flow/design.h"

#include "base/threads.h"
#include "flow/swarm.h"

#include <math.h>
#include <stdlib.h>

enum { HYBRID_PARTICLES = 4, BINARY_PARTICLES = 30 };

/* The swarm's rounds that make GLPK's start, without which it may find no routing at all. */
enum { OPENING_ROUNDS = 2 };

/* Seconds for which a wait for GLPK may hold up the monitor. */
static const double LONGEST_WAIT = 0.02;

static bool step_in_lockstep(px_swarm *swarm, px_board *board, px_error *error)
{
    for (; !px_board_is_closed(board); board->iterations++) {
        if (!px_swarm_step(swarm, error))
            return false;
    }
    return true;
}

/*
 * GLPK's first bound may take minutes, so the bounder works beside it: flat out if it may have a
 * thread, and once a report if the result must not depend on the clock.
 */
static bool follow_glpk(px_swarm *swarm, px_board *board, px_error *error)
{
    const px_design_settings *settings = board->settings;
    const bool is_counted = settings->iterations > 0, has_thread = px_thread_count() > 1;
    const uint64_t earlier = board->design->evaluations;
    px_bridge_news news = {0};
    while (!news.has_ended && !px_board_is_closed(board)) {
        const bool hurries = !is_counted && has_thread && px_swarm_can_bound(swarm);
        bool is_fresh;
        if (!px_bridge_wait(settings->bridge, hurries ? 0 : LONGEST_WAIT, &news, &is_fresh, error))
            return false;
        if (is_fresh) {
            if (!px_board_post(board, news.best, PX_NONE, error))
                return false;
            px_board_raise(board, news.bound);
            board->design->evaluations = earlier + news.nodes;
            board->iterations++;
        }
        if ((is_fresh || !is_counted) && px_swarm_can_bound(swarm) && !px_swarm_bound(swarm, error))
            return false;
        px_board_report(board);
    }
    return true;
}

static bool branch_and_cut(px_swarm *swarm, px_board *board, px_error *error)
{
    for (size_t round = 0; round < OPENING_ROUNDS && !px_board_is_closed(board); round++) {
        if (!px_swarm_step(swarm, error))
            return false;
    }
    return px_board_is_closed(board) ||
           (px_bridge_solve(board->settings->bridge, board->digraph, &board->design->best, error) &&
            follow_glpk(swarm, board, error));
}

/* In a race every rank has a swarm of the usual size; in lockstep the ranks must not show. */
static px_swarm *gather_swarm(px_board *board, px_relay *relay, px_error *error)
{
    const px_design_settings *settings = board->settings;
    const bool is_binary = settings->method == PX_DESIGN_BPSO;
    const size_t usual = (is_binary ? BINARY_PARTICLES : HYBRID_PARTICLES) *
                         (settings->iterations ? 1 : px_rank_count(settings->cluster));
    return px_swarm_new(board, relay, is_binary ? PX_BINARY_PARTICLE : PX_HYBRID_PARTICLE,
                        settings->particles ? settings->particles : usual, error);
}

static bool lead(px_board *board, px_relay *relay, px_error *error)
{
    PX_AUTO_POINTER(px_swarm) swarm = gather_swarm(board, relay, error);
    if (!swarm)
        return false;
    if (board->settings->method == PX_DESIGN_EXACT) {
        if (!branch_and_cut(swarm, board, error))
            return false;
        if (px_board_is_closed(board))
            return true;
        px_tell(board->monitor, PX_NOTE,
                "GLPK can give no sound proof for these numbers; the hybrid method goes on");
    }
    return board->settings->iterations ? step_in_lockstep(swarm, board, error)
                                       : px_swarm_race(swarm, error);
}

/* The first order brings the routing from which the particles start. */
static bool obey(px_board *board, px_relay *relay, px_error *error)
{
    px_swarm_order order;
    if (!px_relay_await_order(relay, &order, error))
        return false;
    PX_AUTO_POINTER(px_swarm) swarm = gather_swarm(board, relay, error);
    if (!swarm)
        return false;
    while (order == PX_ORDER_STEP) {
        if (!px_swarm_step(swarm, error) || !px_relay_await_order(relay, &order, error))
            return false;
    }
    return order == PX_ORDER_END || px_swarm_race(swarm, error);
}

bool px_design_search(px_design *design, const px_digraph *digraph,
                      const px_design_settings *settings, const px_monitor *monitor,
                      px_error *error)
{
    px_board board = {design, digraph, settings, .monitor = monitor};
    if (!px_board_open(&board, error))
        return false;
    PX_AUTO_POINTER(px_relay) relay = px_relay_new(&board, error);
    return relay && (px_is_first_rank(settings->cluster) ? lead : obey)(&board, relay, error) &&
           px_relay_end(relay, error);
}

double px_design_gap(double cost, double bound)
{
    return cost == bound ? 0 : (cost - bound) / fabs(cost);
}

void px_design_free(px_design *design)
{
    free(design->trace);
    design->trace = NULL;
    design->trace_count = design->trace_room = 0;
}
