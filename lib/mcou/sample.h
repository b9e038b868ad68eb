/* Spreads points over the ranges of some factors. Any row can be had without those before it. */
#ifndef PX_MCOU_SAMPLE_H
#define PX_MCOU_SAMPLE_H

#include "base/matrix.h"
#include "base/memory.h"
#include "formula/factor.h"
#include "mcou/sobol.h"

#define PX_LARGEST_SAMPLE UINT32_MAX

typedef enum { PX_SOBOL, PX_LATIN, PX_RANDOM, PX_GRID, PX_CORNERS } px_sampling;
extern const char *const px_sampling_names[];

typedef struct {
    const px_factors *factors;
    px_sampling method;
    size_t count; /* of rows */
    uint64_t seed;
    px_sobol *sobols;
    size_t *ticks; /* how many values each factor takes, on a grid or at the corners */
    px_arena arena;
} px_sampler;

/*
 * A grid is the largest that has at most `count` rows. For corners, `count` is only a limit, and
 * 0 for none. The factors' names are mixed into the seed.
 */
PX_MUST_USE bool px_sampler_start(px_sampler *sampler, const px_factors *factors,
                                  px_sampling method, size_t count, uint64_t seed, px_error *error);

/* Makes `points` the rows from `first` on. */
PX_MUST_USE bool px_sampler_draw(const px_sampler *sampler, size_t first, size_t count,
                                 px_matrix *points, px_error *error);

void px_sampler_free(px_sampler *sampler);

#endif
