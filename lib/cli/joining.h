/* bpso-fcnf --join: the tool as a worker of bpso-serve. */
#ifndef PX_CLI_JOINING_H
#define PX_CLI_JOINING_H

#include "cli/planning.h"

/* All that the tool does. Of the request only the time applies; the name may be NULL. */
PX_MUST_USE bool px_join_swarm(px_app *app, const px_planning_request *request, const char *link,
                               const char *name, px_error *error);

#endif
