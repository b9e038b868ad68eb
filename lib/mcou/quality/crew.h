/* Carving on threads, with progress and a limit. */
#ifndef PX_MCOU_QUALITY_CREW_H
#define PX_MCOU_QUALITY_CREW_H

#include "base/matrix.h"
#include "base/monitor.h"

/* The volume of a union of boxes, as carve.h has them. It fails early if it would take hours. */
PX_MUST_USE bool px_carve_volume(const px_matrix *boxes, const px_monitor *monitor, double *volume,
                                 px_error *error);

#endif
