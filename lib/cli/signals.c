#include "cli/signals.h"

#include "base/clock.h"
#include "table/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* timeout(1) sends its signal twice at once, which is not to be taken for impatience. */
static const double PATIENCE = 1; /* seconds */

/* The pipe is kept below the size that anyone may ask for, to leave room for the failure mark. */
enum { PIPE_SIZE = 512 << 10, LARGEST_PIPE = 1 << 20, WAIT_FOR_READER = 2000 /* ms */ };

static const char *tool_name;
static const px_output *watched;
static size_t watched_count;
static pid_t owner;
static bool is_exit_expected;
static volatile sig_atomic_t deferring, stop_signal;
static volatile double stop_time;

void px_die_by_signal(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    _exit(128 + number);
}

static void mark_failure(int descriptor)
{
    char line[128], *end = stpcpy(line, "\n" PX_FAILURE_MARK " ");
    end = stpcpy(stpcpy(end, tool_name), ": interrupted\n");
    fcntl(descriptor, F_SETPIPE_SZ, LARGEST_PIPE);
    if (poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, WAIT_FOR_READER) > 0)
        while (write(descriptor, line, (size_t)(end - line)) < 0 && errno == EINTR)
            continue;
}

void px_adopt_stop_signal(int number)
{
    if (stop_signal == 0) {
        stop_time = px_now();
        stop_signal = number;
    }
}

static bool defer(int number)
{
    if (!deferring || (number != SIGINT && number != SIGTERM))
        return false;
    px_adopt_stop_signal(number);
    return px_now() - stop_time < PATIENCE;
}

static void abandon_outputs(void)
{
    for (const px_output *output = watched; output < watched + watched_count; output++) {
        if (output->temporary)
            unlink(output->temporary);
        else if (output->name && output->started && !output->path)
            mark_failure(output->descriptor);
    }
}

static void handle(int number)
{
    if (defer(number))
        return;
    abandon_outputs();
    px_die_by_signal(number);
}

/* OpenMP calls exit() if it gets no memory or no thread. */
static void handle_exit(void)
{
    if (getpid() != owner || is_exit_expected)
        return;
    abandon_outputs();
    fprintf(stderr, "%s: a library has given up, as one does without memory; try fewer --threads\n",
            tool_name);
}

void px_catch_signals(const char *tool, const px_output *outputs, size_t count)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGPIPE};
    tool_name = tool;
    watched = outputs;
    watched_count = count;
    owner = getpid();
    atexit(handle_exit);

    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART}, old;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < PX_LENGTH(fatal); i++) {
        /* What nohup has ignored stays so; but a closed pipe is to end any tool quietly. */
        if (fatal[i] == SIGPIPE ||
            (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN))
            sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* then it is a failed write like any other */
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
}

void px_expect_exit(void)
{
    is_exit_expected = true;
}

void px_defer_signals(void)
{
    deferring = true;
}

int px_stop_signal(void)
{
    return stop_signal;
}
