/* Copies of this process that do one job for it. */
#ifndef PX_BASE_FORK_H
#define PX_BASE_FORK_H

#include "base/base.h"

#include <sys/types.h>

/*
 * As fork(), but each of the two gets in `*link` its end of a socket of this type, or -1 on
 * failure. The child starts with all signals blocked, so that none of our handlers runs there, and
 * must end by _exit().
 */
pid_t px_fork_linked(int type, int *link);

/*
 * The same with a stream, or for a NULL `link` with no socket. This child follows its parent, and
 * has no other descriptor but standard error.
 */
pid_t px_fork_bare(const char *name, int *link);

/*
 * For a child: the terminal may suspend it with its parent, but only the parent, or the death of
 * the thread that forked, ends it. False if that has come already.
 */
PX_MUST_USE bool px_follow_parent(pid_t parent, const char *name);

/* Kills a child and collects it. A number below 1 is no child. */
void px_end_process(pid_t child);

#endif
