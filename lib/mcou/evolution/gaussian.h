/*
 * A normal distribution over the unit cube that learns from the order of its samples where to go,
 * how far to step and in which directions: Beyer and Sendhoff's matrix adaptation, a form of
 * CMA-ES that needs no decomposition. It is a view of values that its user keeps.
 */
#ifndef PX_MCOU_EVOLUTION_GAUSSIAN_H
#define PX_MCOU_EVOLUTION_GAUSSIAN_H

#include "base/matrix.h"
#include "base/random.h"

typedef struct {
    size_t axes;
    double *step;  /* one value */
    double *mean;  /* in a space without bounds, which is folded into the cube */
    double *path;  /* a fading sum of the mean's moves, before shaping */
    double *shape; /* axes x axes; turns round noise into steps */
} px_gaussian;

/* How many values a view covers. */
size_t px_gaussian_size(size_t axes);
px_gaussian px_gaussian_view(double *values, size_t axes);

/* Makes it round, about a point of the cube. */
void px_gaussian_reset(const px_gaussian *gaussian, const double *centre, double step);

/* Fills `points`, in mirrored pairs. Makes `traces` what adapting needs to know of each. */
PX_MUST_USE bool px_gaussian_draw(const px_gaussian *gaussian, px_random *random,
                                  const px_matrix *points, px_matrix *traces, px_error *error);

/* Learns from at least two traces, which `order` lists from the best to the worst. */
PX_MUST_USE bool px_gaussian_adapt(const px_gaussian *gaussian, const px_matrix *traces,
                                   const uint32_t *order, px_error *error);

/* The root mean square of its standard deviations. */
double px_gaussian_width(const px_gaussian *gaussian);

#endif
