/* The conditions at which a problem's outcomes jump as the scenario changes. */
#ifndef PX_FORMULA_EDGES_H
#define PX_FORMULA_EDGES_H

#include "formula/problem.h"

/*
 * Lists the slacks of the first such conditions as the problem's edges. A region beyond an edge
 * may be too small for any sample to hit, but the slack leads there from afar.
 */
PX_MUST_USE bool px_find_edges(px_problem *problem, px_error *error);

#endif
