#include "base/fork.h"

#include "base/descriptor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool px_follow_parent(pid_t parent, const char *name)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTSTP);
    sigaddset(&stops, SIGTTIN);
    sigaddset(&stops, SIGTTOU);
    sigprocmask(SIG_UNBLOCK, &stops, NULL);
    prctl(PR_SET_NAME, name);
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

static pid_t fork_with_signals_blocked(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL); /* which leaves errno alone */
    return child;
}

pid_t px_fork_linked(int type, int *link)
{
    int ends[2];
    *link = -1;
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    const pid_t child = fork_with_signals_blocked();
    const int failure = errno;
    close(ends[child != 0]);
    if (child < 0)
        close(ends[0]);
    else
        *link = ends[child == 0];
    errno = failure;
    return child;
}

/* Moves the link, if there is one, to just above standard error, and closes all the rest. */
static bool keep_only(int *link)
{
    enum { KEPT = STDERR_FILENO + 1 };
    if (link && (*link = dup2(*link, KEPT)) < 0)
        return false;
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    px_close_from(link ? KEPT + 1 : KEPT);
    return true;
}

pid_t px_fork_bare(const char *name, int *link)
{
    const pid_t parent = getpid();
    const pid_t child = link ? px_fork_linked(SOCK_STREAM, link) : fork_with_signals_blocked();
    if (child == 0 && !(keep_only(link) && px_follow_parent(parent, name)))
        _exit(EXIT_FAILURE);
    return child;
}

void px_end_process(pid_t child)
{
    if (child < 1)
        return;
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}
