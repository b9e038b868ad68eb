/* A native worker's particles, each on a thread of its own, and their hub. One thread directs it.
 */
#ifndef PX_SERVE_WORKER_GANG_H
#define PX_SERVE_WORKER_GANG_H

#include "flow/core/codec.h"

typedef struct px_gang px_gang;

typedef struct {
    uint64_t evaluations, updates;
} px_labour;

/* For a PROBLEM. It has no particles yet. */
px_gang *px_gang_new(const px_packet *problem, px_error *error);

/* Runs so many particles, numbered from `first`. Those that have run before go on from there. */
PX_MUST_USE bool px_gang_work(px_gang *gang, size_t count, size_t first, px_error *error);

/* Returns once all particles have stopped. */
void px_gang_rest(px_gang *gang);

/* See px_hub_hear(). */
PX_MUST_USE bool px_gang_hear(px_gang *gang, const px_packet *best, px_error *error);

/* See px_hub_tell(). */
bool px_gang_tell(px_gang *gang, px_text *message);

/* What has been done since the last call. */
px_labour px_gang_collect(px_gang *gang);

/* Fails if a particle could not be made. */
PX_MUST_USE bool px_gang_check(px_gang *gang, px_error *error);

void px_gang_free(px_gang *gang);

#endif
