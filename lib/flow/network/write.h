/* An answer as tables. */
#ifndef PX_FLOW_NETWORK_WRITE_H
#define PX_FLOW_NETWORK_WRITE_H

#include "flow/network/answer.h"
#include "table/writer.h"

/* Gives a network that came from a model the header and rows that a table would have had. */
PX_MUST_USE bool px_tabulate_arcs(const px_network *network, px_header *header, px_table *arc_rows,
                                  px_error *error);

/* The rows of the open arcs, once for each scenario, with their flows and totals. */
PX_MUST_USE bool px_write_flows(px_writer *writer, const px_header *header,
                                const px_table *arc_rows, const px_network *network,
                                const px_answer *answer, px_error *error);

/* A row for each node that goes short in a scenario. */
PX_MUST_USE bool px_write_unmet(px_writer *writer, const px_network *network,
                                const px_answer *answer, px_error *error);

/* A row for each scenario: what it costs, and the parts of that. */
PX_MUST_USE bool px_write_costs(px_writer *writer, const px_network *network,
                                const px_answer *answer, px_error *error);

#endif
