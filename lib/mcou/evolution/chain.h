/* The area that each point of a front of two criteria has to itself, between its neighbours. */
#ifndef PX_MCOU_EVOLUTION_CHAIN_H
#define PX_MCOU_EVOLUTION_CHAIN_H

#include "base/matrix.h"

/* How many places px_chain_settle() may move each point. */
enum { PX_CHAIN_PLAY = 4 };

typedef struct px_chain px_chain;

/* The points are two columns, in order of the first. */
px_chain *px_chain_new(const px_matrix *points, px_error *error);

/* Infinity at the two ends. */
double px_exclusive_area(const px_chain *chain, size_t point);
void px_chain_remove(px_chain *chain, size_t point);

/* Brings what those two need of a point into the cache. */
void px_chain_prefetch(const px_chain *chain, size_t point);

/*
 * Flags as many points as are left, with the same ends: of all choices whose i-th point is near
 * the i-th that is left, the one with the largest area. Removing points one by one leaves gaps
 * that a worse point can fill in the next generation, so that the front would never settle.
 */
PX_MUST_USE bool px_chain_settle(const px_chain *chain, bool *chosen, px_error *error);

void px_chain_free(px_chain *chain);
PX_DEFINE_AUTO_POINTER(px_chain)

#endif
