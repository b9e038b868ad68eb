/*
 * The volume of all that a front dominates, up to a reference point. Less is better. Up to three
 * criteria it repeats the front's sweep. Beyond that it carves boxes (carve.h), in rounds that are
 * counted in steps, not in time.
 */
#ifndef PX_MCOU_QUALITY_HYPERVOLUME_H
#define PX_MCOU_QUALITY_HYPERVOLUME_H

#include "mcou/dominance/dominance.h"

/* Only such a point adds to the volume. */
static inline bool px_beats_reference(const double *point, const double *reference, size_t criteria)
{
    for (size_t j = 0; j < criteria; j++)
        if (point[j] >= reference[j])
            return false;
    return true;
}

/*
 * Exact but for rounding, and the same bits on any number of threads. The reference is finite.
 * Fails if a finite volume does not fit a double, or if finding it would take hours.
 */
PX_MUST_USE bool px_hypervolume(const px_front *front, const double *reference,
                                const px_monitor *monitor, double *volume, px_error *error);

#endif
