/*
 * The native device's inner loops, of which simd.c is compiled into a set for each instruction set.
 *
 * A vector's lanes are examples, so no number of units wastes any, and weights are never
 * rearranged. A sheet is a series of panels of `panel` examples. A panel has a row for each unit,
 * and then a row of ones, by which the biases get their derivatives as weights do. Deltas follow
 * once more, transposed: for each `panel` units, a row for each example.
 */
#ifndef PX_COMPUTE_DENSE_LOOPS_H
#define PX_COMPUTE_DENSE_LOOPS_H

#include "compute/dense/dense.h"

enum { PX_MOST_LANES = 16, PX_CACHE_LINE = 64 };

/* A supply, and what is worked out from it once. These arrays have PX_MOST_LANES to spare. */
typedef struct {
    px_supply supply;
    double *offsets, *scales;
    bool divides;           /* the scales are the divisors, since a reciprocal is out of range */
    double *gains, *shifts; /* a row of all the features for each variant; NULL if too large */
} px_stock;

/* Writes the gains and shifts of a stretch of the features. */
void px_expand_variant(const px_supply *supply, size_t variant, px_stretch columns, double *gains,
                       double *shifts);

/* As in px_dense_table. */
typedef struct {
    size_t panel;
    void (*gather)(const px_stock *stock, px_picks picks, const px_sheet *features,
                   px_stretch range);
    void (*forward)(px_wiring layer, px_curve curve, const px_sheet *inputs,
                    const px_sheet *outputs, px_stretch range);
    void (*assess)(const px_supply *supply, const px_assessment *assessment,
                   const px_sheet *outputs, px_stretch range);
    void (*backward)(px_wiring layer, px_curve curve, const px_sheet *inputs,
                     const px_sheet *deltas, const px_sheet *earlier, px_stretch range);
    void (*descend)(px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch rows);
    void (*derive)(px_wiring derivatives, size_t examples, const px_sheet *inputs,
                   const px_sheet *deltas, px_stretch rows);
    void (*adjust)(const px_mirror *weights, const px_adam *adam, px_wiring derivatives,
                   px_stretch range);
} px_dense_loops;

extern const px_dense_loops px_dense_loops_baseline, px_dense_loops_avx2, px_dense_loops_avx512;

static inline size_t px_padded_examples(const px_sheet *sheet, size_t panel)
{
    return px_divide_up(sheet->examples, panel) * panel;
}

/* An example's first unit. The others follow `panel` apart. */
static inline float *px_sheet_at(const px_sheet *sheet, size_t panel, size_t network,
                                 size_t example)
{
    const size_t lane = example % panel;
    const size_t before = network * px_padded_examples(sheet, panel) + example - lane;
    return (float *)sheet->memory + before * (sheet->units + 1) + lane;
}

/* NULL if the mirror is absent. */
static inline void *px_host_of(const px_mirror *mirror)
{
    return mirror ? mirror->host : NULL;
}

#endif
