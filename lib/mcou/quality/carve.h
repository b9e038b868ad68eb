/*
 * Measures a union of boxes by carving it, as in Jaszkiewicz's QHV-II. The largest box is counted
 * whole. What sticks out of it is cut into one piece for each axis; the pieces do not overlap, and
 * each is again a union of fewer boxes.
 *
 * All boxes have a corner at the origin, so a box is a row of the lengths of its sides. Boxes may
 * repeat, and may lie within others.
 */
#ifndef PX_MCOU_QUALITY_CARVE_H
#define PX_MCOU_QUALITY_CARVE_H

#include "base/matrix.h"
#include "base/random.h"
#include "base/sum.h"

/* A stack of pieces, and the volume of those that have left it. Set `axes`, and zero the rest. */
typedef struct {
    size_t axes;
    px_sum volume;
    size_t pieces;
    double steps; /* the work so far; a step is to handle one side of one box */
    bool failed;  /* memory ran out */

    uint32_t *counts; /* of each piece's boxes */
    double *sides;    /* of all boxes, piece after piece */
    double *held;     /* the piece that is being cut */
    uint32_t *jutting;
    size_t boxes, count_capacity, side_capacity, held_capacity, jutting_capacity;
} px_carver;

/* Adds the boxes as one piece. */
void px_carver_load(px_carver *carver, const px_matrix *boxes);

/* Works until no piece is left, or for about this many steps. */
void px_carver_work(px_carver *carver, double steps);

/* Moves the oldest piece, which tends to be the largest, to another carver. */
void px_carver_share(px_carver *from, px_carver *to);

/* An unbiased guess at the steps that are left. `scout` is an idle carver with the same axes. */
double px_carver_forecast(const px_carver *carver, px_carver *scout, px_random *random);

void px_carver_free(px_carver *carver);

#endif
