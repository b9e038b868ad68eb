/*
 * A control node at work: its gate, the problems that it is given, and its last answer. The
 * problems come from bureau.h, and each has a child process for its bound (flow/bound/child.h).
 */
#ifndef PX_CLI_SERVING_H
#define PX_CLI_SERVING_H

#include "cli/planning.h"
#include "serve/node/control.h"

typedef struct {
    px_planning_request planning;
    const char *address;    /* or NULL */
    const char *allowances; /* the same */
    uint64_t quorum;        /* or PX_NO_QUORUM */
    bool is_on_lan;
} px_serving_request;

/* A tool's run(). It returns when a batch is done, or a signal has come. */
PX_MUST_USE bool px_serve(px_app *app, const void *request, px_error *error);

#endif
