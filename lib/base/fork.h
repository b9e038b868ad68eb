/* Copies of this process that do one job for it. */
#ifndef PX_BASE_FORK_H
#define PX_BASE_FORK_H

#include "base/base.h"

#include <sys/types.h>

/* The number that a bare child's one descriptor has there. */
enum { PX_KEPT_DESCRIPTOR = 3 };

/*
 * As fork(), but the child runs none of our signal handlers, dies with this thread, and has no
 * descriptors but standard error and `kept`, which may be -1. It must end by _exit().
 */
pid_t px_fork_bare(const char *name, int kept);

/*
 * For any child that was forked with all signals blocked: the terminal may suspend it with its
 * parent, but only the parent, or the parent's death, ends it. False if that has come already.
 */
PX_MUST_USE bool px_follow_parent(pid_t parent, const char *name);

/* Kills a child and collects it. A number below 1 is no child. */
void px_end_process(pid_t child);

#endif
