/* How alike two points of a map are at the distance d: 1 / (1 + a d^2b). */
#ifndef PX_LEARN_UMAP_CURVE_H
#define PX_LEARN_UMAP_CURVE_H

#include "base/base.h"

typedef struct {
    double a, b;
} px_likeness;

/* Fits 1 up to `min_dist`, which is in [0, 1], and exp(min_dist - d) beyond, by least squares. */
px_likeness px_fit_likeness(double min_dist);

#endif
