#include "flow/board.h"

#include "base/clock.h"

#include <math.h>

static bool add_to_trace(px_board *board, double cost, size_t particle, px_error *error)
{
    px_design *design = board->design;
    if (!PX_RESERVE(design->trace, design->trace_room, design->trace_count + 1))
        return px_fail_memory(error);
    design->trace[design->trace_count++] =
        (px_improvement){px_now() - board->settings->started, cost, particle};
    return true;
}

bool px_board_open(px_board *board, px_error *error)
{
    board->design->bound = -INFINITY;
    return add_to_trace(board, board->design->best.cost, PX_NONE, error);
}

bool px_board_post(px_board *board, const px_routing *routing, size_t particle, px_error *error)
{
    px_design *design = board->design;
    if (!(routing->cost < design->best.cost))
        return true;
    if (!px_routing_check(board->digraph, routing->flows, error))
        return false;

    /* A sum that its finder kept up step by step may have drifted, so ours counts. */
    const px_routing costed = {routing->flows, px_routing_cost(board->digraph, routing->flows)};
    if (!px_routing_keep(board->digraph, &design->best, &costed))
        return true;
    design->bound = fmin(design->bound, costed.cost);
    return add_to_trace(board, costed.cost, particle, error);
}

bool px_board_mention(px_board *board, double cost, size_t particle, px_error *error)
{
    const px_design *design = board->design;
    return !(cost < design->trace[design->trace_count - 1].cost) ||
           add_to_trace(board, cost, particle, error);
}

bool px_board_adopt(px_board *board, const px_routing *routing, px_error *error)
{
    if (!px_routing_check(board->digraph, routing->flows, error))
        return false;
    const px_routing costed = {routing->flows, px_routing_cost(board->digraph, routing->flows)};
    px_routing_copy(board->digraph, &board->design->best, &costed);
    return px_board_mention(board, costed.cost, PX_NONE, error);
}

void px_board_raise(px_board *board, double bound)
{
    px_design *design = board->design;
    design->bound = fmin(fmax(design->bound, bound), design->best.cost);
}

static double gap_of(const px_board *board)
{
    const double constant = board->settings->constant;
    return px_design_gap(board->design->best.cost + constant, board->design->bound + constant);
}

/* Of the limit that is nearest to its end; NaN if there is none. */
static double share_done(const px_board *board)
{
    const px_design_settings *s = board->settings;
    const double of_time =
        isfinite(s->deadline) ? (px_now() - s->started) / (s->deadline - s->started) : NAN;
    return fmax(of_time, s->iterations ? (double)board->iterations / (double)s->iterations : NAN);
}

void px_board_report(px_board *board)
{
    const double constant = board->settings->constant;
    if (!px_progress(board->monitor, share_done(board), "cost %.10g, bound %.10g, gap %.3g%%",
                     board->design->best.cost + constant, board->design->bound + constant,
                     100 * gap_of(board)))
        board->is_stopped = true;
}

bool px_board_is_closed(const px_board *board)
{
    const px_design_settings *s = board->settings;
    return board->is_stopped || gap_of(board) <= s->gap || px_now() >= s->deadline ||
           (s->iterations > 0 && board->iterations >= s->iterations);
}
