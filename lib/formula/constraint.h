/* Turns a condition into numbers that say how well it holds. */
#ifndef PX_FORMULA_CONSTRAINT_H
#define PX_FORMULA_CONSTRAINT_H

#include "formula/graph.h"

typedef struct {
    px_ref excess; /* positive exactly where it fails: for a <= b, (a - b) / max(1, |b|) */
    px_ref slack;  /* in the condition's own units: for a <= b, b - a */
} px_margin;

px_margin px_margin_of(px_graph *graph, px_ref condition);

/* Whether the node is a comparison, a combination of such, or folded to a constant. */
bool px_is_condition(const px_graph *graph, px_ref ref);

#endif
