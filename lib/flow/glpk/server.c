#include "flow/glpk/server.h"

#include "base/fork.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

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
    const px_glpk_input model = {.name = request.model},
                        data = {.name = *request.data ? request.data : NULL};
    return px_glpk_read(socket, model, data, &error);
}

void px_glpk_serve(int socket, pid_t parent)
{
    if (socket == STDOUT_FILENO) /* the tool was started with none */
        socket = dup(socket);
    if (px_follow_parent(parent, "pessimax-glpk") && drop_standard_output()) {
        while (answer(socket))
            continue;
    }
    _exit(EXIT_FAILURE);
}
