/* A digraph as a problem for GLPK. */
#ifndef PX_FLOW_GLPK_FORMULATION_H
#define PX_FLOW_GLPK_FORMULATION_H

#include "flow/core/routing.h"

#include <glpk.h>

/*
 * The columns are the flows, scenario by scenario; a binary for each arc that has a fee; and with
 * several scenarios the dearest one's haulage.
 */
typedef struct {
    const px_digraph *digraph;
    double *capacities; /* all that a routing no dearer than the start can use */
    bool is_fit;        /* its numbers are near enough in size for GLPK's tolerances */

    /* Only if it is fit: */
    glp_prob *problem;
    double flow_unit, cost_unit; /* what GLPK calls 1: powers of two */
    int *switches;               /* each arc's binary, or 0 */
    int haulage;                 /* or 0 */
    px_arena arena;
} px_formulation;

/* The formulation must start zeroed. */
PX_MUST_USE bool px_formulate(px_formulation *formulation, const px_digraph *digraph,
                              const px_routing *start, px_error *error);

/* Writes a routing as the values of the columns, from values[1] on. */
void px_formulation_express(const px_formulation *formulation, const px_routing *routing,
                            double *values);

void px_formulation_free(px_formulation *formulation);

#endif
