/* How work is shared among OpenMP's threads. */
#ifndef PX_BASE_THREADS_H
#define PX_BASE_THREADS_H

#include "base/base.h"

enum { PX_MOST_THREADS = 1024 };

/* A container's allowance, which the affinity mask does not show; or SIZE_MAX. */
size_t px_quota_cores(void);

/* The cores that the process may use: its affinity, capped by that quota. */
size_t px_usable_cores(void);

/* How many the tool has been given. */
size_t px_thread_count(void);

/* Into how many parts, one a thread, to cut work so that each has at least `grain` of it. */
size_t px_part_count(size_t work, size_t grain);

/* The first of `count` items that belongs to a part; part `parts` starts at `count`. */
static inline size_t px_part_start(size_t count, size_t parts, size_t part)
{
    return count / parts * part + px_min(part, count % parts);
}

#endif
