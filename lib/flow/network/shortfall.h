/* Why a network is infeasible, in its user's terms. */
#ifndef PX_FLOW_NETWORK_SHORTFALL_H
#define PX_FLOW_NETWORK_SHORTFALL_H

#include "flow/network/reduce.h"

/* Sets the error from one scenario's flows, which serve all that can be, and what each node lacks.
 */
void px_explain_shortfall(const px_reduced *reduction, const px_network *network, size_t scenario,
                          const double *flows, const double *unmet, px_error *error);

#endif
