#include "flow/glpk/confined.h"

#include "base/clock.h"
#include "base/fork.h"
#include "flow/glpk/import.h"
#include "flow/glpk/language.h"
#include "flow/glpk/server.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* Once the child has begun to answer, it has nothing else to do. */
static const struct timeval LONGEST_PAUSE = {.tv_sec = 10};

typedef struct {
    px_named_text model, data;
    px_allowance allowance;
    pid_t child;
    int socket;
} job;

static void job_free(job *j)
{
    px_end_process(j->child);
    if (j->socket >= 0)
        close(j->socket);
}

static bool open_stream(px_named_text text, px_glpk_input *input, px_error *error)
{
    *input = (px_glpk_input){.name = text.name};
    if (text.name)
        input->stream = fmemopen((char *)text.bytes.bytes, text.bytes.length, "r");
    return !text.name || input->stream || px_fail_memory(error);
}

static _Noreturn void read_in_child(const job *j)
{
    const int socket = j->socket;
    px_glpk_input model, data;
    px_error error, unheard;
    close(STDERR_FILENO);
    if (open_stream(j->model, &model, &error) && open_stream(j->data, &data, &error) &&
        px_confine(socket, j->allowance, &error))
        _exit(px_glpk_read(socket, model, data, &unheard) ? EXIT_SUCCESS : EXIT_FAILURE);
    const px_error cause = error;
    px_error_set(&error, PX_FAILED, "%s: not read, since %s; upload a table instead", j->model.name,
                 cause.message);
    _exit(PX_LINK(px_link_out(socket), &error, 1, &unheard) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool start_child(job *j, px_error *error)
{
    j->child = px_fork_bare("pessimax-model", &j->socket);
    if (j->child < 0)
        return px_glpk_cannot_start(errno, error);
    if (j->child == 0)
        read_in_child(j);
    setsockopt(j->socket, SOL_SOCKET, SO_RCVTIMEO, &LONGEST_PAUSE, sizeof LONGEST_PAUSE);
    return true;
}

static bool await_answer(const job *j, const px_monitor *monitor, px_error *error)
{
    const double deadline = px_now() + j->allowance.seconds;
    while (!px_link_hears(j->socket, PX_IMPORT_WAIT)) {
        if (px_now() >= deadline)
            return px_fail(error,
                           "%s: GLPK has not read it within the %g seconds that an upload may take",
                           j->model.name, j->allowance.seconds);
        if (!px_progress(monitor, NAN, "reading the model"))
            return px_fail_infeasible(error, "%s: stopped before GLPK had read it", j->model.name);
    }
    return true;
}

/* GLPK cannot know that what was refused it was refused on purpose. */
static bool name_the_limit(const job *j, px_error *error)
{
    const px_error cause = *error;
    if (strstr(cause.message, strerror(EPERM)) || strstr(cause.message, "error on opening table"))
        return px_fail(error, "%s; an uploaded model can neither read nor write files",
                       cause.message);
    if (strstr(cause.message, "no memory available"))
        return px_fail(error, "%s: GLPK needs more than the %zu MiB that an upload may take",
                       j->model.name, j->allowance.bytes >> 20);
    return false;
}

/* GLPK unpacks only a file that it opens by name. */
static bool check_text(px_named_text text, px_error *error)
{
    if (!text.name)
        return true;
    if (px_names_gzip(text.name))
        return px_fail(error, "%s: an upload cannot be compressed; unpack it first", text.name);
    return text.bytes.length > 0 ? px_check_model_start(text.name, text.bytes, error)
                                 : px_fail(error, "%s: the file is empty", text.name);
}

bool px_import_confined(px_named_text model, px_named_text data, px_allowance allowance,
                        px_network *network, const px_monitor *monitor, px_error *error)
{
    PX_AUTO(job) j = {model, data, allowance, .socket = -1};
    return check_text(model, error) && check_text(data, error) && start_child(&j, error) &&
           await_answer(&j, monitor, error) &&
           (px_receive_model(j.socket, model.name, network, monitor, error) ||
            name_the_limit(&j, error));
}
