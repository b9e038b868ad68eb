/*
 * Rows as points, and the squares by which they are ordered. For Euclidean distance a point is the
 * row as it stands, and gaps are scaled after the subtraction, so that no offset costs a digit. For
 * the cosine it is the scaled row made of length 1, and the square is twice the distance.
 */
#ifndef PX_COMPUTE_NEAREST_SPACE_H
#define PX_COMPUTE_NEAREST_SPACE_H

#include "base/memory.h"
#include "compute/nearest/loops.h"
#include "compute/nearest/nearest.h"

typedef struct {
    px_raw_rows rows;
    px_distance distance;
    const px_nearest_loops *loops;
    double *offsets, *factors; /* the scaling */
    double *centre;            /* a point amid the rows */
    double gain;               /* a power of two that brings the usual gap near 1 */
    double *gains;             /* all that each column's gap is multiplied by */
    double *lengths; /* of the scaled rows, for the cosine; their sketcher fills them in */
    bool sums_bytes; /* squares between rows of bytes can be had in integers */
} px_space;

/* Fills in the rest of a space whose first three members are set. */
PX_MUST_USE bool px_space_survey(px_space *space, px_arena *arena, px_error *error);

/* The power of two that brings a size near 1. */
double px_gain_for(double size);

/* Makes a point of a row, be it a query or the space's own. For the cosine, returns its length. */
double px_space_place(const px_space *space, const px_raw_rows *rows, size_t row, double *point);

typedef struct {
    double *point;
    const uint8_t *bytes; /* where it can be measured in integers; or NULL */
    double length;        /* for the cosine */
} px_probe;

/* `point` has room for a row. False for a query that is not finite. */
bool px_probe_make(px_probe *probe, const px_space *space, const px_raw_rows *queries, size_t query,
                   double *point);

/* The square; or infinity, perhaps, if it is above `limit`. `scratch` has room for a row. */
double px_space_measure(const px_space *space, const px_probe *probe, size_t row, double limit,
                        double *scratch);

/* Asks for the start of a row that will soon be measured. */
static inline void px_space_prefetch(const px_space *space, size_t row)
{
    enum { CACHE_LINE = 64, MOST = 1024 };
    const px_raw_rows *rows = &space->rows;
    const size_t size = rows->starts ? 0 : rows->columns * rows->value_size;
    for (size_t at = 0; at < px_min(size, MOST); at += CACHE_LINE)
        __builtin_prefetch((const char *)rows->values + row * size + at, 0, 2);
}

#endif
