/* Turns a condition into numbers that say how well it holds. */
#ifndef PX_FORMULA_CONSTRAINT_H
#define PX_FORMULA_CONSTRAINT_H

#include "formula/graph.h"

/* So large that any proof tells a constraint that holds from one that nearly does. */
#define PX_LACK_SCALE 0x1p64

typedef struct {
    px_ref excess;      /* positive exactly where it fails: for a <= b, (a - b) / max(1, |b|) */
    px_ref slack;       /* in the condition's own units: for a <= b, b - a */
    px_ref scale;       /* max(1, |b|) for a comparison, and otherwise 1 */
    px_ref lack;        /* PX_LACK_SCALE * max(0, excess) */
    bool follows_slack; /* the excess is greatest in the scenario where the slack is least */
} px_margin;

px_margin px_margin_of(px_graph *graph, px_ref condition);

/* Whether the node is a comparison, a combination of such, or folded to a constant. */
bool px_is_condition(const px_graph *graph, px_ref ref);

#endif
