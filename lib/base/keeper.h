/*
 * A keeper is a forked process that runs shell commands for its parent, one at a time, and ends all
 * that each of them leaves running. When its link to the parent closes, for whatever reason, it
 * ends the command, removes its folder and exits. Only base/shell.c talks to it.
 *
 * The parent may have threads as it forks, so a keeper must neither allocate nor lock.
 */
#ifndef PX_BASE_KEEPER_H
#define PX_BASE_KEEPER_H

#include "base/base.h"

#include <limits.h>
#include <sys/socket.h>

/* The kernel takes no longer argument. */
enum { PX_LONGEST_COMMAND = (128 << 10) - 1, PX_STANDARD_STREAMS = 3 };

typedef struct {
    char *const *environment;
    double timeout;        /* seconds, or 0 for none */
    char folder[PATH_MAX]; /* a pattern for mkdtemp(), or empty if the keeper needs no folder */
} px_keeper_orders;

/* The keeper's first message. */
typedef struct {
    int failure; /* an errno, or 0 */
    char folder[PATH_MAX];
} px_keeper_greeting;

/*
 * A request is two strings, a working directory (which may be empty) and a command, with the
 * command's standard streams attached.
 */
typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(PX_STANDARD_STREAMS * sizeof(int))];
} px_keeper_attachment;

/* The answer, which comes once nothing of the command is left. */
typedef struct {
    int failure; /* an errno if the shell could not be started, or 0 */
    int status;  /* as wait() gives it */
    bool timed_out;
    double seconds;
} px_keeper_report;

/* To be called straight after px_fork_linked(), whose socket is a SOCK_SEQPACKET. */
_Noreturn void px_keep(int link, const px_keeper_orders *orders);

#endif
