#include "base/keeper.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/remains.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Seconds between SIGTERM and SIGKILL, in which to hand back a licence. */
static const double GRACE = 0.5;

enum { LINK = PX_STANDARD_STREAMS };

typedef struct {
    const px_keeper_orders *orders;
    int deaths; /* readable when a child has ended */
    int null;
    pid_t shell; /* leads the command's process group */
    bool shell_ended;
    int shell_status;
} keeper;

static bool set_streams(const int streams[PX_STANDARD_STREAMS])
{
    for (int i = 0; i < PX_STANDARD_STREAMS; i++)
        if (dup2(streams[i], i) < 0)
            return false;
    return true;
}

static bool drop_streams(const keeper *k)
{
    return set_streams((const int[]){k->null, k->null, k->null});
}

/*
 * A session and a name of its own keep it from what is aimed at the parent. As a subreaper it
 * inherits the orphans of its commands, even those that have left their process group.
 */
static bool set_up(keeper *k)
{
    sigset_t deaths;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_NAME, "pessimax-keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    px_close_from(LINK + 1);
    k->null = fcntl(open("/dev/null", O_RDWR | O_CLOEXEC), F_DUPFD_CLOEXEC, LINK + 1);
    if (k->null < 0 || !drop_streams(k) || fcntl(LINK, F_SETFD, FD_CLOEXEC) != 0)
        return false;
    k->deaths = signalfd(-1, &deaths, SFD_NONBLOCK | SFD_CLOEXEC);
    return k->deaths >= 0;
}

/* Collects the children that have ended, and says whether any is left. */
static bool reap(keeper *k)
{
    struct signalfd_siginfo death;
    while (read(k->deaths, &death, sizeof death) > 0)
        continue;
    for (;;) {
        int status;
        const pid_t child = waitpid(-1, &status, WNOHANG);
        if (child <= 0)
            return child == 0;
        if (child == k->shell) {
            k->shell_ended = true;
            k->shell_status = status;
        }
    }
}

/* Waits for news of a child. False if the deadline has passed or `link` has closed. */
static bool await(const keeper *k, int link, double deadline)
{
    struct pollfd watched[] = {{.fd = k->deaths, .events = POLLIN}, {.fd = link, .events = POLLIN}};
    const double milliseconds = ceil(1000 * (deadline - px_now()));
    if (milliseconds <= 0)
        return false;
    poll(watched, PX_LENGTH(watched), (int)px_clamp(milliseconds, 0, INT_MAX));
    return watched[1].revents == 0;
}

static void end_descendants(keeper *k)
{
    if (!reap(k))
        return;
    if (kill(-k->shell, SIGTERM) != 0)
        px_signal_children(SIGTERM);
    for (const double deadline = px_now() + GRACE; await(k, -1, deadline);)
        if (!reap(k))
            return;
    kill(-k->shell, SIGKILL);
    /* Each death may hand us more orphans. */
    while (reap(k) && px_signal_children(SIGKILL) > 0)
        await(k, -1, px_now() + GRACE);
}

/* Returns an errno, or 0. */
static int spawn_shell(keeper *k, char *command)
{
    sigset_t none, all;
    sigemptyset(&none);
    memset(&all, 0xff, sizeof all); /* sigfillset() leaves out the C library's own signals */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    char *const arguments[] = {"sh", "-c", "--", command, NULL};
    const int failure =
        posix_spawn(&k->shell, "/bin/sh", NULL, &attributes, arguments, k->orders->environment);
    posix_spawnattr_destroy(&attributes);
    k->shell_ended = false;
    return failure;
}

static void run(keeper *k, char *request, const int *streams, px_keeper_report *report)
{
    const double start = px_now();
    const double deadline = k->orders->timeout > 0 ? start + k->orders->timeout : INFINITY;
    const bool ready = set_streams(streams) && (!*request || chdir(request) == 0);
    report->failure = ready ? spawn_shell(k, request + strlen(request) + 1) : errno;
    drop_streams(k);
    for (int i = 0; i < PX_STANDARD_STREAMS; i++)
        close(streams[i]);
    if (report->failure)
        return;

    while (!k->shell_ended && await(k, LINK, deadline))
        reap(k);
    report->timed_out = !k->shell_ended;
    report->status = k->shell_status;
    report->seconds = px_now() - start;
    end_descendants(k);
}

/* False once the parent has gone. */
static bool serve(keeper *k, const char *folder)
{
    char request[PATH_MAX + PX_LONGEST_COMMAND + 1];
    px_keeper_attachment attachment;
    struct msghdr message = {.msg_iov = &(struct iovec){request, sizeof request},
                             .msg_iovlen = 1,
                             .msg_control = &attachment,
                             .msg_controllen = sizeof attachment};
    if (recvmsg(LINK, &message, MSG_CMSG_CLOEXEC) <= 0 || message.msg_flags & MSG_CTRUNC)
        return false;
    int streams[PX_STANDARD_STREAMS];
    memcpy(streams, CMSG_DATA(&attachment.header), sizeof streams);

    px_keeper_report report = {0};
    run(k, request, streams, &report);
    if (*folder)
        px_empty_folder(folder);
    return send(LINK, &report, sizeof report, MSG_NOSIGNAL) > 0;
}

void px_keep(int link, const px_keeper_orders *orders)
{
    keeper k = {.orders = orders};
    px_keeper_greeting greeting = {0};
    char *folder = memcpy(greeting.folder, orders->folder, sizeof greeting.folder);
    if (dup2(link, LINK) < 0 || !set_up(&k))
        _exit(EXIT_FAILURE);
    if (*folder && !mkdtemp(folder))
        greeting.failure = errno;
    send(LINK, &greeting, sizeof greeting, MSG_NOSIGNAL);
    if (greeting.failure)
        _exit(EXIT_FAILURE);

    while (serve(&k, folder))
        continue;
    if (*folder) {
        px_empty_folder(folder);
        rmdir(folder);
    }
    _exit(EXIT_SUCCESS);
}
