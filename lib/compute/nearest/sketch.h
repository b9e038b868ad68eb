/*
 * A sketch is a point in floats: centred, and projected on a few principal directions where that
 * pays. Sketches are hardly further apart than their points, so a far sketch rules its row out.
 */
#ifndef PX_COMPUTE_NEAREST_SKETCH_H
#define PX_COMPUTE_NEAREST_SKETCH_H

#include "compute/nearest/space.h"

typedef struct {
    const px_space *space;
    size_t width;
    float *directions; /* in panels; NULL where a sketch has every column as it is */
    double stretch;    /* the most by which projecting can lengthen a vector */
    double blur;       /* the most error of a sketch, as a share of its centred point's length */
} px_sketcher;

/* Chooses the directions, if any, that make so many queries cheapest. */
PX_MUST_USE bool px_sketcher_make(px_sketcher *sketcher, const px_space *space, size_t queries,
                                  px_arena *arena, px_error *error);

/* Room for sketches. Either of the last two may be NULL. */
typedef struct {
    float *values;
    size_t stride;
    double *radii;   /* at least each centred point's length */
    double *lengths; /* what px_space_place() returns */
} px_sketches;

/* Sketches the listed rows, or the first ones for NULL. */
PX_MUST_USE bool px_sketch(const px_sketcher *sketcher, const px_raw_rows *rows,
                           const uint32_t *list, size_t count, const px_sketches *sketches,
                           px_error *error);

/* The square that a row's sketch stays below, if the row is within `square` of the query. */
static inline double px_sketch_reach(const px_sketcher *sketcher, double radius, double square)
{
    /* The row's radius is at most the query's and the gap. Of the constants, one is for underflow
       and one for the rounding of doubles, of bars, and of the short sums of boxes. */
    const double gap = sqrt(square);
    const double reach = sketcher->stretch * gap + sketcher->blur * (2 * radius + gap) + 0x1p-40;
    return reach * reach * (1 + 0x1p-15);
}

/* Times a squared length: its half, less its share of the rounding of gaps and products. */
static inline float px_sketch_halving(const px_sketcher *sketcher)
{
    return (float)(0.5 - (double)(sketcher->width + 8) * 0x1p-23);
}

/* The width in whole strips. */
static inline size_t px_sketch_stride(const px_sketcher *sketcher)
{
    return px_divide_up(sketcher->width, PX_STRIP) * PX_STRIP;
}

#endif
