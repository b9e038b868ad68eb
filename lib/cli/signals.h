/* A signal, or a library's exit(), leaves no temporary file and no stream that looks whole. */
#ifndef PX_CLI_SIGNALS_H
#define PX_CLI_SIGNALS_H

#include "base/output.h"

/* The outputs must stay where they are until the tool ends. */
void px_catch_signals(const char *tool, const px_output *outputs, size_t count);

/* Until this is called, exit() is taken for a failure. */
void px_expect_exit(void);

/* From now on SIGINT and SIGTERM only ask for a stop, unless they come again a second later. */
void px_defer_signals(void);

/* Takes a signal, or 0, as such a request, even if this process ignores it. The first one stays. */
void px_adopt_stop_signal(int number);

/* The signal that has asked for a stop, or 0. */
int px_stop_signal(void);

_Noreturn void px_die_by_signal(int number);

#endif
