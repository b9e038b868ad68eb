/* A native worker of pessimax-protocol(7). */
#ifndef PX_SERVE_WORKER_WORKER_H
#define PX_SERVE_WORKER_WORKER_H

#include "base/error.h"
#include "base/monitor.h"

typedef struct {
    const char *link;
    const char *name; /* NULL for the host's */
    size_t cores;
    double deadline; /* by px_now(); INFINITY for none */
} px_worker_settings;

/*
 * Works for a control node until that ends, the deadline comes or the monitor says so. The first
 * connection must succeed; one that is lost is tried again for a while.
 */
PX_MUST_USE bool px_work_for_node(const px_worker_settings *settings, const px_monitor *monitor,
                                  px_error *error);

#endif
