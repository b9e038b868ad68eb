/* Ranks that were given different commands could mix their results without falling out of step. */
#ifndef PX_CLI_AGREEMENT_H
#define PX_CLI_AGREEMENT_H

#include "cli/app.h"

/* Collective. Compares the values as parsed, so also those that came from the environment. */
PX_MUST_USE bool px_check_same_command(const px_app *app, const px_tool *tool,
                                       const px_option_group *groups, px_error *error);

/* The same for further words, which end with NULL. `subject` names them in a message. */
PX_MUST_USE bool px_check_same_words(px_cluster *cluster, char **words, const char *subject,
                                     px_error *error);

#endif
