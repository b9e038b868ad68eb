/* The hypervolume that each point of a front of three criteria has to itself, as others leave. */
#ifndef PX_MCOU_EVOLUTION_VOLUME_H
#define PX_MCOU_EVOLUTION_VOLUME_H

#include "base/matrix.h"

/* The reference point, in every criterion. */
#define PX_VOLUME_REFERENCE 1.1

typedef struct px_volumes px_volumes;

/* The points are three columns, as px_scale_scores() makes them. */
px_volumes *px_volumes_new(const px_matrix *points, px_error *error);

double px_exclusive_volume(px_volumes *volumes, size_t point);
void px_volumes_remove(px_volumes *volumes, size_t point);

void px_volumes_free(px_volumes *volumes);
PX_DEFINE_AUTO_POINTER(px_volumes)

#endif
