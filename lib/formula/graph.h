/*
 * Formulas as one graph, in which equal subexpressions are one node and constants are folded.
 * Nothing is reordered: every value is rounded just as the formula is written.
 */
#ifndef PX_FORMULA_GRAPH_H
#define PX_FORMULA_GRAPH_H

#include "base/names.h"
#include "formula/operation.h"

enum { PX_MOST_NODES = 1000000 };

/* A node's number. Operands have lower numbers than their users. */
typedef uint32_t px_ref;

/* The kinds of input that a value depends on. */
enum { PX_ON_CANDIDATE = 1, PX_ON_SCENARIO = 2, PX_ON_BOTH = 3, PX_ON_OUTPUT = 4 };

/* It has no padding, so that its bytes can be its key. */
typedef struct {
    double value;                      /* of a constant; 1 in a comparison that was swapped */
    px_ref operands[PX_MOST_OPERANDS]; /* for an input, the first is its column */
    uint16_t operation, depends;
} px_node;

/* Remembers a failure to grow, after which its refs are meaningless but safe to pass back. */
typedef struct {
    px_node *nodes;
    size_t count, capacity;
    px_names index;
    bool failed;
} px_graph;

px_ref px_graph_constant(px_graph *graph, double value);
px_ref px_graph_input(px_graph *graph, px_operation kind, size_t column);
px_ref px_graph_apply(px_graph *graph, px_operation operation, const px_ref *operands);
px_ref px_graph_unary(px_graph *graph, px_operation operation, px_ref a);
px_ref px_graph_binary(px_graph *graph, px_operation operation, px_ref a, px_ref b);

/* a < b or a <= b that was written the other way round, so that a is its limit. */
px_ref px_graph_swapped(px_graph *graph, px_operation comparison, px_ref a, px_ref b);

/* Whether the node is a constant, and then its value. */
bool px_graph_is_constant(const px_graph *graph, px_ref ref, double *value);

/* Adds to the flags of the first `count` nodes all that the flagged ones are computed from. */
void px_graph_flag_operands(const px_graph *graph, bool *flags, size_t count);

PX_MUST_USE bool px_graph_check(const px_graph *graph, px_error *error);
void px_graph_free(px_graph *graph);

#endif
