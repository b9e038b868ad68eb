/* Tables of arcs, supplies and scenarios, as pessimax-network(5) describes them. */
#ifndef PX_FLOW_NETWORK_READ_H
#define PX_FLOW_NETWORK_READ_H

#include "flow/network/network.h"
#include "table/reader.h"

/* Fills in a zeroed network. `arc_rows` gets each arc's row, and may be NULL. */
PX_MUST_USE bool px_read_network(px_reader *reader, px_network *network, px_table *arc_rows,
                                 const px_monitor *monitor, px_error *error);

/*
 * Of a network's options only --decimal applies to its other tables: no file may settle that.
 * They always have a header, in which scenarios may be named by numbers.
 */
static inline px_reader_options px_side_table_options(const px_reader_options *of_network)
{
    return (px_reader_options){.overrides.decimal_mark = of_network->overrides.decimal_mark,
                               .overrides.header = true,
                               .monitor = of_network->monitor,
                               .reports_progress = of_network->reports_progress};
}

/* Replaces all of the network's supplies. */
PX_MUST_USE bool px_read_supplies(px_reader *reader, px_network *network, const px_monitor *monitor,
                                  px_error *error);

/* The network must have all its nodes and supplies by now. */
PX_MUST_USE bool px_read_scenarios(px_reader *reader, px_network *network, px_error *error);

/* Tells of what may be a mistake, such as names that look alike, or nodes without arcs. */
PX_MUST_USE bool px_review_network(const px_network *network, const px_monitor *monitor,
                                   px_error *error);

#endif
