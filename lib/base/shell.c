#include "base/shell.h"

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

bool px_shells_open(px_shells *shells, size_t count, px_error *error)
{
    shells->items = PX_NEW(&shells->arena, px_shell, count);
    shells->watched = PX_NEW(&shells->arena, struct pollfd, WATCHES * count);
    if (!px_arena_check(&shells->arena, error))
        return false;
    shells->count = count;
    for (px_shell *shell = shells->items; shell < shells->items + count; shell++)
        shell->link = shell->output_pipe = shell->error_pipe = -1;
    return true;
}

/* The keeper takes this as its order to clear up. */
static void hang_up(px_shell *shell)
{
    close_once(&shell->link);
    close_once(&shell->output_pipe);
    close_once(&shell->error_pipe);
    shell->running = false;
}

static void dismiss_keeper(px_shell *shell)
{
    hang_up(shell);
    while (shell->keeper && waitpid(shell->keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    shell->keeper = 0;
}

static bool receive(const px_shell *shell, void *message, size_t size, px_error *error)
{
    ssize_t length;
    do
        length = recv(shell->link, message, size, 0);
    while (length < 0 && errno == EINTR);
    return length == (ssize_t)size ||
           px_fail(error, "process %d, which watched over a command, has died", shell->keeper);
}

static bool fork_keeper(px_shell *shell, const px_keeper_orders *orders, px_error *error)
{
    const pid_t keeper = px_fork_linked(SOCK_SEQPACKET, &shell->link);
    if (keeper < 0)
        return cannot_start(errno, error);
    if (keeper == 0)
        px_keep(shell->link, orders);
    shell->keeper = keeper;
    return true;
}

static bool no_folder(const char *parent, int number, px_error *error)
{
    return px_fail(error, "%s: cannot make a folder there: %s; set TMPDIR to another place", parent,
                   strerror(number));
}

static bool hire_keeper(const px_shells *shells, px_shell *shell, px_error *error)
{
    static const char pattern[] = "/pessimax-XXXXXX";
    px_keeper_orders orders = {.environment = shells->environment, .timeout = shells->timeout};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    if (shells->fresh_folders) {
        if (!realpath(parent, orders.folder))
            return no_folder(parent, errno, error);
        const size_t length = strlen(orders.folder);
        snprintf(orders.folder + length, sizeof orders.folder - length, "%s", pattern);
    }
    px_keeper_greeting greeting;
    if (!fork_keeper(shell, &orders, error) || !receive(shell, &greeting, sizeof greeting, error))
        return false;
    shell->folder.length = 0;
    px_text_format(&shell->folder, "%s", greeting.folder);
    shell->root_length = shell->folder.length;
    return greeting.failure ? no_folder(parent, greeting.failure, error)
                            : px_text_check(&shell->folder, error);
}

bool px_shell_prepare(const px_shells *shells, px_shell *shell, px_error *error)
{
    if (!shell->keeper && !hire_keeper(shells, shell, error))
        return false;
    if (!shells->fresh_folders)
        return true;
    shell->folder.length = shell->root_length;
    px_text_format(&shell->folder, "/%zu", ++shell->runs);
    return px_text_check(&shell->folder, error) &&
           (mkdir(shell->folder.bytes, S_IRWXU) == 0 ||
            px_fail(error, "%s: cannot make this folder: %s", shell->folder.bytes,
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

static bool send_request(const px_shell *shell, const char *command, const int *streams)
{
    struct iovec strings[] = {{shell->folder.bytes, shell->folder.length + 1},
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
    return sendmsg(shell->link, &message, MSG_NOSIGNAL) > 0;
}

bool px_shell_start(px_shell *shell, const char *command, px_span input, size_t most_output,
                    px_error *error)
{
    if (strlen(command) > PX_LONGEST_COMMAND)
        return cannot_start(E2BIG, error);
    shell->output.length = shell->errors.length = shell->error_count = 0;
    shell->most_output = most_output;
    shell->start = px_now();
    int streams[PX_STANDARD_STREAMS] = {-1, -1, -1};
    shell->running = (open_input(input, &streams[STDIN_FILENO]) &&
                      open_pipe(&shell->output_pipe, &streams[STDOUT_FILENO]) &&
                      open_pipe(&shell->error_pipe, &streams[STDERR_FILENO]) &&
                      send_request(shell, command, streams)) ||
                     cannot_start(errno, error);
    for (size_t i = 0; i < PX_LENGTH(streams); i++)
        close_once(&streams[i]);
    return shell->running;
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

static size_t read_errors(px_shell *shell)
{
    const size_t length = read_pipe(&shell->error_pipe, &shell->errors);
    shell->error_count += length;
    if (shell->errors.length > ERRORS_KEPT)
        px_text_consume(&shell->errors, shell->errors.length - ERRORS_KEPT);
    return length;
}

static bool has_flooded(const px_shell *shell)
{
    return shell->output.length > shell->most_output || shell->error_count > MOST_ERRORS;
}

static bool take_report(px_shell *shell, px_error *error)
{
    px_keeper_report report;
    if (!receive(shell, &report, sizeof report, error))
        return false;
    if (report.failure)
        return cannot_start(report.failure, error);
    while (!has_flooded(shell) &&
           read_pipe(&shell->output_pipe, &shell->output) + read_errors(shell) > 0)
        continue;
    close_once(&shell->output_pipe);
    close_once(&shell->error_pipe);

    const bool exited = WIFEXITED(report.status);
    shell->ending = report.timed_out ? PX_TIMED_OUT : exited ? PX_EXITED : PX_SIGNALLED;
    shell->code = exited ? WEXITSTATUS(report.status) : WTERMSIG(report.status);
    shell->seconds = report.seconds;
    shell->running = false;
    return true;
}

static bool attend(px_shell *shell, const struct pollfd *watched, px_error *error)
{
    if (watched[WATCH_OUTPUT].revents)
        read_pipe(&shell->output_pipe, &shell->output);
    if (watched[WATCH_ERRORS].revents)
        read_errors(shell);
    if (watched[WATCH_LINK].revents && !take_report(shell, error))
        return false;
    if (has_flooded(shell)) {
        dismiss_keeper(shell);
        shell->ending = PX_FLOODED;
        shell->seconds = px_now() - shell->start;
    }
    return px_text_check(&shell->output, error) && px_text_check(&shell->errors, error);
}

bool px_shells_wait(px_shells *shells, double seconds, px_error *error)
{
    px_shell *const end = shells->items + shells->count;
    struct pollfd *watched = shells->watched;
    for (const px_shell *shell = shells->items; shell < end; shell++) {
        if (!shell->running)
            continue;
        watched[WATCH_OUTPUT] = (struct pollfd){.fd = shell->output_pipe, .events = POLLIN};
        watched[WATCH_ERRORS] = (struct pollfd){.fd = shell->error_pipe, .events = POLLIN};
        watched[WATCH_LINK] = (struct pollfd){.fd = shell->link, .events = POLLIN};
        watched += WATCHES;
    }
    const struct timespec limit = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    if (ppoll(shells->watched, (nfds_t)(watched - shells->watched), &limit, NULL) < 0)
        return errno == EINTR || px_fail(error, "cannot wait for a command: %s", strerror(errno));

    watched = shells->watched;
    for (px_shell *shell = shells->items; shell < end; shell++) {
        if (!shell->running)
            continue;
        if (!attend(shell, watched, error))
            return false;
        watched += WATCHES;
    }
    return true;
}

void px_shells_end(px_shells *shells)
{
    for (size_t i = 0; i < shells->count; i++)
        hang_up(&shells->items[i]);
    for (size_t i = 0; i < shells->count; i++)
        dismiss_keeper(&shells->items[i]);
}

void px_shells_free(px_shells *shells)
{
    px_shells_end(shells);
    for (size_t i = 0; i < shells->count; i++) {
        px_text_free(&shells->items[i].folder);
        px_text_free(&shells->items[i].output);
        px_text_free(&shells->items[i].errors);
    }
    px_arena_free(&shells->arena);
    *shells = (px_shells){0};
}
