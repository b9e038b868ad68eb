/* Has the kernel hold this process to computing, for work that a stranger directs. */
#ifndef PX_BASE_CONFINE_H
#define PX_BASE_CONFINE_H

#include "base/error.h"

typedef struct {
    double seconds;
    size_t bytes; /* of memory, beyond what the process has */
} px_allowance;

/*
 * From now on it can only manage its memory, read the clock, send on this socket and exit. All else
 * fails with EPERM, and it is killed soon after it has computed for so long. The process must have
 * one thread. A failure leaves it unconfined, and it must then not do the work.
 */
PX_MUST_USE bool px_confine(int socket, px_allowance allowance, px_error *error);

#endif
