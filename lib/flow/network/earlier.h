/* Earlier flows as a start, even if the network has changed since. */
#ifndef PX_FLOW_NETWORK_EARLIER_H
#define PX_FLOW_NETWORK_EARLIER_H

#include "flow/network/reduce.h"
#include "table/reader.h"

/* Reads a table of flows, and repairs them. It leaves no routing where px_repair_routing() would.
 */
PX_MUST_USE bool px_read_routing(px_reader *reader, const px_network *network,
                                 const px_reduced *reduction, const px_monitor *monitor,
                                 px_routing *routing, px_error *error);

#endif
