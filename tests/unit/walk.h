/* The slow twin of whatever evaluates a graph. */
#ifndef PX_TESTS_WALK_H
#define PX_TESTS_WALK_H

#include "formula/graph.h"

/* The first `count` nodes in turn, for one candidate in one scenario. */
static inline void walk(const px_graph *graph, size_t count, const double *x, const double *z,
                        double *values)
{
    for (size_t ref = 0; ref < count; ref++) {
        const px_node *node = &graph->nodes[ref];
        const px_ref *in = node->operands;
        values[ref] = node->operation == PX_CONSTANT   ? node->value
                      : node->operation == PX_VARIABLE ? x[in[0]]
                      : node->operation == PX_UNCERTAIN
                          ? z[in[0]]
                          : px_apply(node->operation, values[in[0]], values[in[1]], values[in[2]]);
    }
}

#endif
