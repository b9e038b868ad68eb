/* The life of GLPK's process. Nothing here may be called in any other. */
#ifndef PX_FLOW_GLPK_SERVER_H
#define PX_FLOW_GLPK_SERVER_H

#include "flow/glpk/link.h"

#include <sys/types.h>

/* To be called straight after fork(), with all signals blocked. */
_Noreturn void px_glpk_serve(int socket, pid_t parent);

/* The answers to the two requests. They fail only if they cannot be given. */
PX_MUST_USE bool px_glpk_read(int socket, const char *model, const char *data, px_error *error);
PX_MUST_USE bool px_glpk_solve(int socket, px_error *error);

#endif
