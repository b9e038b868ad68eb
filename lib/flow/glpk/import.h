/* The tool's side of the reading of a model, whichever child reads it. */
#ifndef PX_FLOW_GLPK_IMPORT_H
#define PX_FLOW_GLPK_IMPORT_H

#include "base/monitor.h"
#include "flow/network/network.h"

/* Seconds for which the reading of a model may hold up the monitor. */
#define PX_IMPORT_WAIT 0.02

/* Fails if the start of a file shows what GLPK cannot read. */
PX_MUST_USE bool px_check_model_start(const char *name, px_span start, px_error *error);

/* Fills in a zeroed network from the child's answer, which is not trusted. */
PX_MUST_USE bool px_receive_model(int socket, const char *name, px_network *network,
                                  const px_monitor *monitor, px_error *error);

#endif
