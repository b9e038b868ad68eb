/*
 * Where finds meet on their way to the control node: a problem, and the best routing known here.
 * Like the particles it runs anywhere. It has no lock of its own.
 */
#ifndef PX_SERVE_WORKER_HUB_H
#define PX_SERVE_WORKER_HUB_H

#include "flow/core/codec.h"
#include "flow/search/merger.h"
#include "flow/search/particle.h"

typedef struct {
    uint32_t problem;
    px_swarm_terms terms;
    px_digraph digraph; /* whose arena holds all the rest */
    px_routing start, best;
    double known_above; /* the least cost that has come in a BEST, or left in a SOLUTION */

    px_merger *merger;
    px_routing heard, blend;
} px_hub;

/* Fills in a zeroed hub from a PROBLEM. It must stay where it is. */
PX_MUST_USE bool px_hub_open(px_hub *hub, const px_packet *problem, px_error *error);

/* Needs no lock. The particle is to be freed before the hub. */
px_particle *px_hub_hatch(const px_hub *hub, size_t number, px_error *error);

/* Gives a particle the best, if that has changed since it cost `*seen`, which starts infinite. */
void px_hub_brief(const px_hub *hub, px_particle *particle, double *seen);

/* Takes in what the particle has gained since it was briefed, beside what others have. */
void px_hub_post(px_hub *hub, const px_particle *particle, double *seen);

/*
 * Merges a BEST from above, or a SOLUTION from below, with the best, so that gains in different
 * places add up. One for another problem is ignored.
 */
PX_MUST_USE bool px_hub_hear(px_hub *hub, const px_packet *packet, px_error *error);

/* Appends a SOLUTION if the best is news to those above, and says whether it was. */
bool px_hub_tell(px_hub *hub, px_text *message);

void px_hub_free(px_hub *hub);

#endif
