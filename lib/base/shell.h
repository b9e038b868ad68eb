/*
 * Runs shell commands side by side and collects what they write. Nothing that a command starts
 * outlives it, or this process, however either of them ends: see base/keeper.h.
 */
#ifndef PX_BASE_SHELL_H
#define PX_BASE_SHELL_H

#include "base/memory.h"
#include "base/text.h"

#include <sys/types.h>

typedef enum { PX_EXITED, PX_SIGNALLED, PX_TIMED_OUT, PX_FLOODED } px_shell_ending;

/* A place in which one command after another runs. */
typedef struct {
    bool running;
    px_text folder; /* the working directory as a string, if it has one of its own */

    /* Of the latest command, once it has ended: */
    px_shell_ending ending;
    int code; /* the exit status, or the signal */
    double seconds;
    px_text output, errors; /* all of its standard output; the end of its standard error */

    pid_t keeper; /* or 0 */
    int link, output_pipe, error_pipe;
    double start;
    size_t root_length, runs, most_output, error_count;
} px_shell;

/* Set the first three members, and open it. */
typedef struct {
    char *const *environment;
    double timeout; /* seconds for a command, or 0 */
    bool fresh_folders;

    px_shell *items;
    size_t count;
    struct pollfd *watched;
    px_arena arena;
} px_shells;

PX_MUST_USE bool px_shells_open(px_shells *shells, size_t count, px_error *error);

/* Comes before each start. A fresh folder is there from now until the command has ended. */
PX_MUST_USE bool px_shell_prepare(const px_shells *shells, px_shell *shell, px_error *error);

/* Its standard input is a file that holds `input`. It is ended if it writes too much. */
PX_MUST_USE bool px_shell_start(px_shell *shell, const char *command, px_span input,
                                size_t most_output, px_error *error);

/* Waits until something happens, or `seconds` at most. Some may have stopped running after it. */
PX_MUST_USE bool px_shells_wait(px_shells *shells, double seconds, px_error *error);

/* Ends all commands, and waits until nothing is left of them. New ones may be started. */
void px_shells_end(px_shells *shells);

void px_shells_free(px_shells *shells);

#endif
