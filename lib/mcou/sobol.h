/* Sobol's sequence with Owen's scrambling. Any point can be had without those before it. */
#ifndef PX_MCOU_SOBOL_H
#define PX_MCOU_SOBOL_H

#include "base/base.h"

enum { PX_SOBOL_BITS = 32, PX_SOBOL_DIMENSIONS = 128 };

/* One coordinate of the sequence. */
typedef struct {
    uint32_t directions[PX_SOBOL_BITS]; /* with their bits reversed */
    uint64_t scramble;
    uint64_t shuffle; /* of the points, or 0 */
} px_sobol;

/* Beyond PX_SOBOL_DIMENSIONS the coordinates repeat, each round in its own order of points. */
void px_sobol_init(px_sobol *sobol, size_t dimension, uint64_t seed);

/* A fraction of 2^32. */
uint32_t px_sobol_at(const px_sobol *sobol, uint32_t index);

#endif
