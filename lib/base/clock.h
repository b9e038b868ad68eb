/* Wall time. */
#ifndef PX_BASE_CLOCK_H
#define PX_BASE_CLOCK_H

#include "base/base.h"

#include <time.h>

/* Seconds since some fixed moment. Safe in a signal handler. */
static inline double px_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
