/*
 * The board on which a search posts its best routing and its bound, and which says when to stop.
 * It has no lock of its own.
 */
#ifndef PX_FLOW_BOARD_H
#define PX_FLOW_BOARD_H

#include "flow/design.h"

/* Set the first four, and open it. */
typedef struct {
    px_design *design;
    const px_digraph *digraph;
    const px_design_settings *settings;
    const px_monitor *monitor;

    size_t iterations; /* that are done, for the progress line */
    bool is_stopped;   /* by the monitor */
} px_board;

/* Starts the trace with the design's routing. There is no bound yet. */
PX_MUST_USE bool px_board_open(px_board *board, px_error *error);

/* Keeps a routing that is cheaper than the best, once it has been checked and costed again. */
PX_MUST_USE bool px_board_post(px_board *board, const px_routing *routing, size_t particle,
                               px_error *error);

/* Traces the cost of a routing on another rank, if it is the least yet. Post a cheaper one next. */
PX_MUST_USE bool px_board_mention(px_board *board, double cost, size_t particle, px_error *error);

/* Takes another board's best, which costs no more than this one's, even if it costs the same. */
PX_MUST_USE bool px_board_adopt(px_board *board, const px_routing *routing, px_error *error);

/* Keeps a bound that is higher. Post the routing that it proves optimal first. */
void px_board_raise(px_board *board, double bound);

/* A number above 0 that changes whenever the best routing does. */
static inline size_t px_board_edition(const px_board *board)
{
    return board->design->trace_count;
}

/* Shows the monitor how far the search has come, and lets it stop the search. */
void px_board_report(px_board *board);

/* Whether a proof, a limit or the monitor has ended the search. */
bool px_board_is_closed(const px_board *board);

#endif
