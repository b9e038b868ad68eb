#include "base/child.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/fork.h"
#include "base/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_READ = 64 << 10, ERRORS_KEPT = 4 << 10, MOST_ERRORS = 1 << 30 };
enum { WATCH_OUTPUT, WATCH_ERRORS, WATCH_LINK, WATCHES };

static bool cannot_start(int number, px_error *error)
{
    return px_fail(error, "cannot start a command: %s%s", strerror(number),
                   number == EMFILE || number == EAGAIN ? "; run fewer at a time with -j" : "");
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

bool px_children_open(px_children *children, size_t count, px_error *error)
{
    children->items = PX_NEW(&children->arena, px_child, count);
    children->watched = PX_NEW(&children->arena, struct pollfd, WATCHES * count);
    if (!px_arena_check(&children->arena, error))
        return false;
    children->count = count;
    for (px_child *child = children->items; child < children->items + count; child++)
        child->link = child->output_pipe = child->error_pipe = -1;
    return true;
}

/* The keeper takes this as its order to clear up. */
static void hang_up(px_child *child)
{
    close_once(&child->link);
    close_once(&child->output_pipe);
    close_once(&child->error_pipe);
    child->running = false;
}

static void dismiss_keeper(px_child *child)
{
    hang_up(child);
    while (child->keeper && waitpid(child->keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    child->keeper = 0;
}

static bool receive(const px_child *child, void *message, size_t size, px_error *error)
{
    ssize_t length;
    do
        length = recv(child->link, message, size, 0);
    while (length < 0 && errno == EINTR);
    return length == (ssize_t)size ||
           px_fail(error, "process %d, which watched over a command, has died", child->keeper);
}

static bool fork_keeper(px_child *child, const px_keeper_orders *orders, px_error *error)
{
    const pid_t keeper = px_fork_linked(SOCK_SEQPACKET, &child->link);
    if (keeper < 0)
        return cannot_start(errno, error);
    if (keeper == 0)
        px_keep(child->link, orders);
    child->keeper = keeper;
    return true;
}

static bool no_folder(const char *parent, int number, px_error *error)
{
    return px_fail(error, "%s: cannot make a folder there: %s; set TMPDIR to another place", parent,
                   strerror(number));
}

static bool hire_keeper(const px_children *children, px_child *child, px_error *error)
{
    static const char pattern[] = "/pessimax-XXXXXX";
    px_keeper_orders orders = {.environment = children->environment, .timeout = children->timeout};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    if (children->fresh_folders) {
        if (!realpath(parent, orders.folder))
            return no_folder(parent, errno, error);
        const size_t length = strlen(orders.folder);
        snprintf(orders.folder + length, sizeof orders.folder - length, "%s", pattern);
    }
    px_keeper_greeting greeting;
    if (!fork_keeper(child, &orders, error) || !receive(child, &greeting, sizeof greeting, error))
        return false;
    child->folder.length = 0;
    px_text_format(&child->folder, "%s", greeting.folder);
    child->root_length = child->folder.length;
    return greeting.failure ? no_folder(parent, greeting.failure, error)
                            : px_text_check(&child->folder, error);
}

bool px_child_prepare(const px_children *children, px_child *child, px_error *error)
{
    if (!child->keeper && !hire_keeper(children, child, error))
        return false;
    if (!children->fresh_folders)
        return true;
    child->folder.length = child->root_length;
    px_text_format(&child->folder, "/%zu", ++child->runs);
    return px_text_check(&child->folder, error) &&
           (mkdir(child->folder.bytes, S_IRWXU) == 0 ||
            px_fail(error, "%s: cannot make this folder: %s", child->folder.bytes,
                    strerror(errno)));
}

static bool open_pipe(int *ours, int *theirs)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *ours = ends[0];
    *theirs = ends[1];
    return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

/* Unlike a pipe, a file in memory can neither block us nor raise SIGPIPE. */
static bool open_input(px_span input, int *descriptor)
{
    *descriptor = memfd_create("input", MFD_CLOEXEC);
    return *descriptor >= 0 && px_write_all(*descriptor, input) &&
           lseek(*descriptor, 0, SEEK_SET) == 0;
}

static bool send_request(const px_child *child, const char *command, const int *streams)
{
    struct iovec strings[] = {{child->folder.bytes, child->folder.length + 1},
                              {(char *)command, strlen(command) + 1}};
    px_keeper_attachment attachment = {.room = {0}};
    attachment.header.cmsg_len = CMSG_LEN(PX_STANDARD_STREAMS * sizeof *streams);
    attachment.header.cmsg_level = SOL_SOCKET;
    attachment.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&attachment.header), streams, PX_STANDARD_STREAMS * sizeof *streams);
    const struct msghdr message = {.msg_iov = strings,
                                   .msg_iovlen = PX_LENGTH(strings),
                                   .msg_control = &attachment,
                                   .msg_controllen = sizeof attachment};
    return sendmsg(child->link, &message, MSG_NOSIGNAL) > 0;
}

bool px_child_start(px_child *child, const char *command, px_span input, size_t most_output,
                    px_error *error)
{
    if (strlen(command) > PX_LONGEST_COMMAND)
        return cannot_start(E2BIG, error);
    child->output.length = child->errors.length = child->error_count = 0;
    child->most_output = most_output;
    child->start = px_now();
    int streams[PX_STANDARD_STREAMS] = {-1, -1, -1};
    child->running = (open_input(input, &streams[STDIN_FILENO]) &&
                      open_pipe(&child->output_pipe, &streams[STDOUT_FILENO]) &&
                      open_pipe(&child->error_pipe, &streams[STDERR_FILENO]) &&
                      send_request(child, command, streams)) ||
                     cannot_start(errno, error);
    for (size_t i = 0; i < PX_LENGTH(streams); i++)
        close_once(&streams[i]);
    return child->running;
}

/* Returns how much has come. The pipe is closed at its end. */
static size_t read_pipe(int *pipe, px_text *text)
{
    char *room = *pipe >= 0 ? px_text_room(text, PIPE_READ) : NULL;
    if (!room)
        return 0;
    const ssize_t length = read(*pipe, room, PIPE_READ);
    if (length == 0)
        close_once(pipe);
    if (length <= 0)
        return 0;
    text->length += (size_t)length;
    return (size_t)length;
}

static size_t read_errors(px_child *child)
{
    const size_t length = read_pipe(&child->error_pipe, &child->errors);
    child->error_count += length;
    if (child->errors.length > ERRORS_KEPT)
        px_text_consume(&child->errors, child->errors.length - ERRORS_KEPT);
    return length;
}

static bool has_flooded(const px_child *child)
{
    return child->output.length > child->most_output || child->error_count > MOST_ERRORS;
}

static bool take_report(px_child *child, px_error *error)
{
    px_keeper_report report;
    if (!receive(child, &report, sizeof report, error))
        return false;
    if (report.failure)
        return cannot_start(report.failure, error);
    while (!has_flooded(child) &&
           read_pipe(&child->output_pipe, &child->output) + read_errors(child) > 0)
        continue;
    close_once(&child->output_pipe);
    close_once(&child->error_pipe);

    const bool exited = WIFEXITED(report.status);
    child->ending = report.timed_out ? PX_TIMED_OUT : exited ? PX_EXITED : PX_SIGNALLED;
    child->code = exited ? WEXITSTATUS(report.status) : WTERMSIG(report.status);
    child->seconds = report.seconds;
    child->running = false;
    return true;
}

static bool attend(px_child *child, const struct pollfd *watched, px_error *error)
{
    if (watched[WATCH_OUTPUT].revents)
        read_pipe(&child->output_pipe, &child->output);
    if (watched[WATCH_ERRORS].revents)
        read_errors(child);
    if (watched[WATCH_LINK].revents && !take_report(child, error))
        return false;
    if (has_flooded(child)) {
        dismiss_keeper(child);
        child->ending = PX_FLOODED;
        child->seconds = px_now() - child->start;
    }
    return px_text_check(&child->output, error) && px_text_check(&child->errors, error);
}

bool px_children_wait(px_children *children, double seconds, px_error *error)
{
    px_child *const end = children->items + children->count;
    struct pollfd *watched = children->watched;
    for (const px_child *child = children->items; child < end; child++) {
        if (!child->running)
            continue;
        watched[WATCH_OUTPUT] = (struct pollfd){.fd = child->output_pipe, .events = POLLIN};
        watched[WATCH_ERRORS] = (struct pollfd){.fd = child->error_pipe, .events = POLLIN};
        watched[WATCH_LINK] = (struct pollfd){.fd = child->link, .events = POLLIN};
        watched += WATCHES;
    }
    const struct timespec limit = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    if (ppoll(children->watched, (nfds_t)(watched - children->watched), &limit, NULL) < 0)
        return errno == EINTR || px_fail(error, "cannot wait for a command: %s", strerror(errno));

    watched = children->watched;
    for (px_child *child = children->items; child < end; child++) {
        if (!child->running)
            continue;
        if (!attend(child, watched, error))
            return false;
        watched += WATCHES;
    }
    return true;
}

void px_children_end(px_children *children)
{
    for (size_t i = 0; i < children->count; i++)
        hang_up(&children->items[i]);
    for (size_t i = 0; i < children->count; i++)
        dismiss_keeper(&children->items[i]);
}

void px_children_free(px_children *children)
{
    px_children_end(children);
    for (size_t i = 0; i < children->count; i++) {
        px_text_free(&children->items[i].folder);
        px_text_free(&children->items[i].output);
        px_text_free(&children->items[i].errors);
    }
    px_arena_free(&children->arena);
    *children = (px_children){0};
}
