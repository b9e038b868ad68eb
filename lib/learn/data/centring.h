/* Scaled features about their mean, in a unit in which their squares neither overflow nor vanish.
 */
#ifndef PX_LEARN_DATA_CENTRING_H
#define PX_LEARN_DATA_CENTRING_H

#include "base/memory.h"
#include "compute/algebra/ruler.h"
#include "learn/data/raw_rows.h"
#include "learn/data/scaling.h"

/* A feature becomes (value - mean) / divisor, which is the same as (value - mean) * scale. */
typedef struct {
    double unit; /* a power of two; the divisors are the scaling's times this */
    double *means, *divisors, *scales;
    double *residues; /* the mean of what it becomes, which is 0 but for the rounding of `means` */
} px_centring;

/* `weights` are about 1 on average, or less, or NULL. The arena owns the arrays. Collective. */
PX_MUST_USE bool px_centring_fit(px_centring *centring, const px_data *data, const double *weights,
                                 const px_scaling *scaling, px_simd simd, px_arena *arena,
                                 px_error *error);

/* Weights times a power of two, so that their sums neither overflow nor lose digits. */
typedef struct {
    double *values; /* the greatest is from 1 to 2; or NULL for none */
    int exponent;   /* which gives them back */
} px_row_weights;

/* The `weights` of the data's rows may be NULL. Collective. */
PX_MUST_USE bool px_weights_about_one(px_row_weights *result, const double *weights,
                                      const px_data *data, px_arena *arena, px_error *error);

#endif
