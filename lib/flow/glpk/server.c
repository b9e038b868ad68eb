#include "flow/glpk/server.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The terminal may suspend it with the tool, but only the tool, or the tool's death, ends it. */
static bool follow(pid_t parent)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTSTP);
    sigaddset(&stops, SIGTTIN);
    sigaddset(&stops, SIGTTOU);
    sigprocmask(SIG_UNBLOCK, &stops, NULL);
    prctl(PR_SET_NAME, "pessimax-glpk");
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

/* GLPK prints there as it aborts, and a model may name it as a file. */
static bool drop_standard_output(void)
{
    const int null = open("/dev/null", O_WRONLY);
    return null >= 0 && dup2(null, STDOUT_FILENO) >= 0;
}

static bool answer(int socket)
{
    px_glpk_request request;
    px_error error;
    if (!PX_LINK(px_link_in(socket), &request, 1, &error))
        return false;
    if (request.task == PX_SOLVE)
        return px_glpk_solve(socket, &error);
    return px_glpk_read(socket, request.model, *request.data ? request.data : NULL, &error);
}

void px_glpk_serve(int socket, pid_t parent)
{
    if (socket == STDOUT_FILENO) /* the tool was started with none */
        socket = dup(socket);
    if (follow(parent) && drop_standard_output()) {
        while (answer(socket))
            continue;
    }
    _exit(EXIT_FAILURE);
}
