/* The rows that a map is fitted to. */
#ifndef PX_LEARN_UMAP_SAMPLE_H
#define PX_LEARN_UMAP_SAMPLE_H

#include "base/random.h"
#include "learn/data/data.h"

/*
 * Draws at most so many rows into a zeroed sample, in their order, and keeps the first of any that
 * are equal: copies would fill each other's neighbourhoods, and cut their row off from the rest.
 */
PX_MUST_USE bool px_draw_umap_sample(px_data *sample, const px_data *data, size_t most,
                                     px_random random, px_error *error);

#endif
