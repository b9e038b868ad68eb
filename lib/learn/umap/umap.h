/* Uniform manifold approximation and projection, after McInnes, Healy and Melville (2018). */
#ifndef PX_LEARN_UMAP_UMAP_H
#define PX_LEARN_UMAP_UMAP_H

#include "learn/data/scaling.h"
#include "learn/umap/layout.h"

enum { PX_MOST_UMAP_NEIGHBORS = 1000 };

typedef struct {
    uint64_t components;
    uint64_t neighbors; /* a row counts as one of its own */
    uint64_t epochs;    /* 0 to choose them by the rows */
    uint64_t sample;
    double min_dist;
    int metric; /* a px_distance */
} px_umap_settings;

typedef struct {
    px_umap_settings settings;
    px_data rows; /* the sample, unscaled */
    px_map map;
    px_likeness curve;
    px_arena arena;
} px_umap;

/* Fills in a zeroed map. */
PX_MUST_USE bool px_umap_fit(px_umap *umap, const px_data *data, const px_scaling *scaling,
                             px_umap_settings settings, uint64_t seed, px_compute *compute,
                             px_error *error);

/* Makes room for the places of the sample. */
PX_MUST_USE bool px_umap_reserve_map(px_umap *umap, px_error *error);

/* Of the sample, for about so many queries. */
px_nearest *px_umap_index(const px_umap *umap, const px_scaling *scaling, size_t queries,
                          px_compute *compute, px_error *error);

/* Each row's place depends on that row alone. It is NaN if its distances overflow. */
PX_MUST_USE bool px_umap_place(const px_umap *umap, px_nearest *index, px_simd simd,
                               const px_data *data, px_matrix *places, px_error *error);

void px_umap_free(px_umap *umap);

#endif
