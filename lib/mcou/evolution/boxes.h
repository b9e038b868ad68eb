/*
 * A box that a point of a front has to itself, for any number of criteria. Each other point limits
 * one side of it: that of the criterion in which it lags most, to that lag. So the box is part of
 * the point's own hypervolume, and is small if the point is crowded or behind its neighbours.
 */
#ifndef PX_MCOU_EVOLUTION_BOXES_H
#define PX_MCOU_EVOLUTION_BOXES_H

#include "base/matrix.h"

/* A larger front is cut into cells of at most so many points, and only these limit each other. */
enum { PX_BOXES_PER_CELL = 512 };

typedef struct px_boxes px_boxes;

/* The points are borrowed. Most should lie between 0 and 1, as px_scale_scores() puts them. */
px_boxes *px_boxes_new(const px_matrix *points, px_error *error);

/* Where nothing limits a side, it reaches a tenth beyond 1, or beyond the point. */
void px_boxes_sides(px_boxes *boxes, size_t point, double *sides);

/* A number that orders boxes as their volumes do, which themselves could underflow. */
double px_boxes_magnitude(px_boxes *boxes, size_t point);

void px_boxes_remove(px_boxes *boxes, size_t point);

void px_boxes_free(px_boxes *boxes);
PX_DEFINE_AUTO_POINTER(px_boxes)

#endif
