/*
 * A particle of the swarm. It and all that it calls use no I/O, threads or clock, and no function
 * that machines round differently: the same calls give the same routings anywhere.
 */
#ifndef PX_FLOW_SEARCH_PARTICLE_H
#define PX_FLOW_SEARCH_PARTICLE_H

#include "flow/core/routing.h"

typedef enum {
    PX_HYBRID_PARTICLE, /* its bits price the arcs, and annealed pivots improve the flow */
    PX_BINARY_PARTICLE  /* Kennedy and Eberhart's: its bits open the arcs */
} px_particle_kind;

typedef struct px_particle px_particle;

/*
 * `start` is any feasible routing. The digraph must outlive the particle, which allocates nothing
 * later. The particles of a swarm share a seed, and are numbered from 0.
 */
px_particle *px_particle_new(const px_digraph *digraph, const px_routing *start,
                             px_particle_kind kind, uint64_t seed, size_t number, px_error *error);

/* One iteration, which takes milliseconds. Returns how many routings it has evaluated. */
uint64_t px_particle_update(px_particle *particle);

/* Copies the swarm's best, which must be feasible and rightly costed. */
void px_particle_take(px_particle *particle, const px_routing *best);

/* The best that it has found or taken, which lasts until the next call. */
const px_routing *px_particle_give(const px_particle *particle);

void px_particle_free(px_particle *particle);
PX_DEFINE_AUTO_POINTER(px_particle)

#endif
