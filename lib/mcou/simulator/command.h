/* The user's command and templates, and how cases are handed to them. */
#ifndef PX_MCOU_SIMULATOR_COMMAND_H
#define PX_MCOU_SIMULATOR_COMMAND_H

#include "base/shell.h"
#include "mcou/simulator/simulator.h"
#include "mcou/simulator/stencil.h"

typedef struct {
    const px_simulation *simulation;
    const char *option; /* for messages */
    char **environment;
    uint64_t fingerprint; /* of the command and the templates; logs hold it, so it cannot change */
    const char *advice;   /* to end a message that nothing works; may be empty */

    px_names inputs;
    bool *used; /* for each input, whether the simulator gets to see it */
    px_stencil line;
    bool starts_here; /* with a relative path to a program in our own directory */
    struct px_template *templates;
    size_t template_count;
    px_text scratch;
    px_arena arena;
} px_command;

PX_MUST_USE bool px_command_open(px_command *command, const px_simulation *simulation,
                                 px_error *error);

/* False if the simulator would be given a NaN, which many programs take for 0. */
bool px_command_accepts(const px_command *command, const double *values);

/* Starts a prepared shell on some cases: one, unless the command is a filter. */
PX_MUST_USE bool px_command_start(px_command *command, px_shell *shell, const px_matrix *cases,
                                  px_error *error);

void px_command_free(px_command *command);

#endif
