/* Makes sense of what a simulator wrote, and of how it ended. */
#ifndef PX_MCOU_SIMULATOR_REPLY_H
#define PX_MCOU_SIMULATOR_REPLY_H

#include "mcou/simulator/casebook.h"
#include "mcou/simulator/command.h"

/*
 * Fills in a row of `outputs` for each of the cases that the child was given. Unless the status
 * is PX_CASE_OK, they are all NaN and `why` says what was wrong.
 */
px_case_status px_read_reply(const px_command *command, const px_child *child,
                             const px_matrix *cases, const px_matrix *outputs, px_error *why);

/* Adds the last lines of the child's errors, or else of its output, to a message. */
void px_add_last_words(const px_child *child, px_error *why);

#endif
