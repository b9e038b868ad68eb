/*
 * Particles and a bounder, which share the threads, and learn from each other through a board. Each
 * rank has a run of the particles, and the first has the bounder. Under --iterations all move in
 * lockstep; otherwise nobody waits.
 */
#ifndef PX_FLOW_SWARM_H
#define PX_FLOW_SWARM_H

#include "flow/relay.h"
#include "flow/search/particle.h"

typedef struct px_swarm px_swarm;

/* Gives the first rank's board its first bound. The board and its relay must outlive the swarm. */
px_swarm *px_swarm_new(px_board *board, px_relay *relay, px_particle_kind kind, size_t particles,
                       px_error *error);

/* Keeps the threads at work, none waiting for another, until the board closes. */
PX_MUST_USE bool px_swarm_race(px_swarm *swarm, px_error *error);

/*
 * Updates every particle once, and the bounder by its appetite, all from the same best. The result
 * does not depend on the threads or ranks, unless the deadline or the monitor cuts the round short.
 */
PX_MUST_USE bool px_swarm_step(px_swarm *swarm, px_error *error);

/* Whether the bounder has work left; and one update of it alone. */
bool px_swarm_can_bound(const px_swarm *swarm);
PX_MUST_USE bool px_swarm_bound(px_swarm *swarm, px_error *error);

void px_swarm_free(px_swarm *swarm);
PX_DEFINE_AUTO_POINTER(px_swarm)

#endif
