/* UMAP's fuzzy graph: how strongly each row is tied to its neighbours. */
#ifndef PX_LEARN_UMAP_GRAPH_H
#define PX_LEARN_UMAP_GRAPH_H

#include "base/memory.h"
#include "compute/nearest/nearest.h"

typedef struct {
    size_t points;
    size_t *starts; /* of each point's ties, and the end of the last one's */
    uint32_t *partners;
    double *strengths;
    double *degrees; /* the sum of each point's strengths, at least 1 */
    px_arena arena;
} px_fuzzy_graph;

/*
 * Turns rising distances into strengths exp(-(distance - nearest) / scale), in place. `nearest` is
 * the least above 0, and the scale makes them sum to log2(count + 1) where any can.
 */
void px_weigh_neighbors(double *distances, size_t count);

/* Fills in a zeroed graph with the fuzzy union of both ways' ties. The distances are used up. */
PX_MUST_USE bool px_fuzzy_graph_build(px_fuzzy_graph *graph, const px_neighbors *neighbors,
                                      size_t points, px_error *error);

void px_fuzzy_graph_free(px_fuzzy_graph *graph);

#endif
