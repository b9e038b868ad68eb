/*
 * Reads a stranger's model from memory, in a child process that base/confine.h allows almost no
 * system calls: it can neither read nor write files.
 */
#ifndef PX_FLOW_GLPK_CONFINED_H
#define PX_FLOW_GLPK_CONFINED_H

#include "base/confine.h"
#include "base/monitor.h"
#include "flow/network/network.h"

/* The name is for messages, and gives a model's language. */
typedef struct {
    const char *name;
    px_span bytes;
} px_named_text;

/*
 * Fills in a zeroed network. `data` is MathProg's, and has no name if there is none. It fails if
 * the child cannot be confined or needs more than its allowance, or if the monitor stops it.
 */
PX_MUST_USE bool px_import_confined(px_named_text model, px_named_text data, px_allowance allowance,
                                    px_network *network, const px_monitor *monitor,
                                    px_error *error);

#endif
