/* Standard error: messages, and a line of progress where that is a terminal. */
#ifndef PX_CLI_CONSOLE_H
#define PX_CLI_CONSOLE_H

#include "base/monitor.h"
#include "cluster/cluster.h"

typedef struct {
    const char *tool;
    bool quiet, verbose;
    size_t rank;          /* any but the first shows only details, with its number */
    px_cluster *deputies; /* or NULL; a signal that stops one of them stops this rank too */
    px_monitor monitor;   /* leads here, so the console must stay where it is */

    bool is_terminal, showing_progress;
    double next_update;
} px_console;

void px_console_open(px_console *console, const char *tool);

/* Prints "tool: message", even if quiet. */
void px_console_say(px_console *console, const char *message);

/* Takes the line of progress away, as must be done before anything else is shown. */
void px_console_clear(px_console *console);

/* Leaves the size as it is unless the descriptor is a terminal. */
void px_terminal_size(int descriptor, size_t *columns, size_t *rows);

#endif
