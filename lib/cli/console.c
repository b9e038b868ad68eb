#include "cli/console.h"

#include "base/clock.h"
#include "cli/signals.h"
#include "cluster/deputy.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double FIRST_UPDATE = 0.5, UPDATE_INTERVAL = 0.1; /* seconds */

void px_terminal_size(int descriptor, size_t *columns, size_t *rows)
{
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0) {
        *columns = size.ws_col;
        *rows = size.ws_row;
    }
}

void px_console_clear(px_console *console)
{
    if (console->showing_progress)
        fputs("\r\033[K", stderr);
    console->showing_progress = false;
}

void px_console_say(px_console *console, const char *message)
{
    px_console_clear(console);
    fprintf(stderr, "%s: %s\n", console->tool, message);
}

static void tell(void *context, px_verbosity verbosity, const char *message)
{
    px_console *console = context;
    if (verbosity == PX_NOTE ? console->quiet : !console->verbose)
        return;
    if (console->rank == 0)
        px_console_say(console, message);
    else if (verbosity == PX_DETAIL)
        fprintf(stderr, "%s: rank %zu: %s\n", console->tool, console->rank, message);
}

static void show_progress(px_console *console, double share, const char *status)
{
    char line[256], percentage[16] = "";
    size_t columns = 80, rows = 0;
    px_terminal_size(STDERR_FILENO, &columns, &rows);
    if (!isnan(share))
        snprintf(percentage, sizeof percentage, "%3.0f%%  ", floor(100 * px_clamp(share, 0, 1)));
    snprintf(line, px_min(sizeof line, columns), "%s: %s%s", console->tool, percentage, status);
    /* The cursor goes back, so that the next tool of a pipeline prints from the margin. */
    fprintf(stderr, "%s\033[K\r", line);
    console->showing_progress = true;
}

static bool progress(void *context, double share, const char *status)
{
    px_console *console = context;
    if (console->is_terminal && console->rank == 0 && !console->quiet &&
        px_now() >= console->next_update) {
        console->next_update = px_now() + UPDATE_INTERVAL;
        show_progress(console, share, status);
    }
    if (px_stop_signal() == 0 && px_is_stop_requested(console->deputies))
        px_adopt_stop_signal(SIGTERM);
    return px_stop_signal() == 0;
}

void px_console_open(px_console *console, const char *tool)
{
    *console = (px_console){.tool = tool,
                            .monitor = {tell, progress, console},
                            .is_terminal = isatty(STDERR_FILENO),
                            .next_update = px_now() + FIRST_UPDATE};
}
