/* The fixed-charge network that a program describes. */
#ifndef PX_FLOW_GLPK_RECOGNISE_H
#define PX_FLOW_GLPK_RECOGNISE_H

#include "flow/glpk/mip.h"
#include "flow/network/network.h"

/*
 * Fills in a zeroed network that has the program's solutions at the program's costs, or fails and
 * names the row or the column that is in the way.
 */
PX_MUST_USE bool px_recognise_network(const px_mip *mip, px_network *network, px_error *error);

#endif
