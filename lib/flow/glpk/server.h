/* The life of GLPK's process. Nothing here may be called in any other. */
#ifndef PX_FLOW_GLPK_SERVER_H
#define PX_FLOW_GLPK_SERVER_H

#include "flow/glpk/link.h"

#include <stdio.h>
#include <sys/types.h>

/* To be called straight after px_fork_linked(). */
_Noreturn void px_glpk_serve(int socket, pid_t parent);

typedef struct {
    const char *name; /* NULL for no file */
    FILE *stream;     /* if set, it is read instead of the file of that name */
} px_glpk_input;

/* The answers to the two requests. They fail only if they cannot be given. */
PX_MUST_USE bool px_glpk_read(int socket, px_glpk_input model, px_glpk_input data, px_error *error);
PX_MUST_USE bool px_glpk_solve(int socket, px_error *error);

#endif
