#include "base/fork.h"

#include "base/descriptor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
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

static bool keep_only(int kept)
{
    if (kept >= 0 && dup2(kept, PX_KEPT_DESCRIPTOR) < 0)
        return false;
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    px_close_from(PX_KEPT_DESCRIPTOR + (kept >= 0));
    return true;
}

pid_t px_fork_bare(const char *name, int kept)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t parent = getpid(), child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL); /* which leaves errno alone */
    else if (!keep_only(kept) || !px_follow_parent(parent, name))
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
