/* From a fuzzy graph to a map. Both steps give the same bits for any number of threads. */
#ifndef PX_LEARN_UMAP_LAYOUT_H
#define PX_LEARN_UMAP_LAYOUT_H

#include "learn/umap/flock.h"
#include "learn/umap/graph.h"

/* A first map, from the graph's smoothest functions. */
PX_MUST_USE bool px_sketch_map(const px_map *map, const px_fuzzy_graph *graph, uint64_t seed,
                               px_error *error);

/* Improves a map of two or more points. */
PX_MUST_USE bool px_refine_map(const px_map *map, const px_fuzzy_graph *graph, px_likeness curve,
                               size_t epochs, uint64_t seed, const px_compute *compute,
                               px_error *error);

#endif
