/* Makes sense of what a simulator wrote, and of how it ended. */
#ifndef PX_MCOU_SIMULATOR_REPLY_H
#define PX_MCOU_SIMULATOR_REPLY_H

#include "mcou/simulator/casebook.h"
#include "mcou/simulator/command.h"

/* How a run went. Unless its status is PX_CASE_OK, all its outputs are NaN. */
typedef struct {
    px_case_status status;
    bool cannot_run; /* the shell did not find the command, or may not execute it */
    double seconds;
    px_error fault;      /* what was wrong, if the status says that something was */
    px_error last_words; /* the end of its errors, or else of its output, if an output is NaN */
} px_reply;

/*
 * Fills in `reply`, and a row of `outputs` for each of the cases that the shell was given.
 * It fails only for want of memory, which must not pass for the simulator's fault.
 */
bool px_read_reply(const px_command *command, const px_shell *shell, const px_matrix *cases,
                   const px_matrix *outputs, px_reply *reply, px_error *error);

void px_add_last_words(const px_reply *reply, px_error *why);

#endif
