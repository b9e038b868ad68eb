/*
 * Links the boards of a job's ranks in a binomial tree, whose root is the first rank. A rank writes
 * to its parent and its children only, and routings travel as patches. For a process that works
 * alone, every call is trivial.
 *
 * The ranks under any one are those that follow it, so news that is gathered from the children in
 * turn reaches the first rank's board in the order of the ranks, as if it were posted there.
 */
#ifndef PX_FLOW_RELAY_H
#define PX_FLOW_RELAY_H

#include "flow/board.h"

typedef struct px_relay px_relay;

/* What the first rank tells the others to do next. */
typedef enum { PX_ORDER_STEP, PX_ORDER_RACE, PX_ORDER_END } px_swarm_order;

/* The board must be open, and outlive the relay. */
px_relay *px_relay_new(px_board *board, px_error *error);

/* Gives the children the order to step or to race, and the best routing. */
PX_MUST_USE bool px_relay_order(px_relay *relay, px_swarm_order order, px_error *error);

/* Not on the first rank: waits for the parent's order, and adopts its routing. */
PX_MUST_USE bool px_relay_await_order(px_relay *relay, px_swarm_order *order, px_error *error);

/* After a step: waits for the children's finds, posts them, and tells the parent of all. */
PX_MUST_USE bool px_relay_gather(px_relay *relay, px_error *error);

/* In a race: posts what has come, and passes on what is new. It waits for nobody. */
PX_MUST_USE bool px_relay_gossip(px_relay *relay, px_error *error);

/* Ends the search on all ranks. The first then has the best routing, and all evaluations. */
PX_MUST_USE bool px_relay_end(px_relay *relay, px_error *error);

void px_relay_free(px_relay *relay);
PX_DEFINE_AUTO_POINTER(px_relay)

#endif
