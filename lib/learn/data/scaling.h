/* What a learner sees of a feature: (value - offset) / divisor, worked out in double. */
#ifndef PX_LEARN_DATA_SCALING_H
#define PX_LEARN_DATA_SCALING_H

#include "learn/data/data.h"

typedef enum { PX_SCALE_NONE, PX_SCALE_STANDARD, PX_SCALE_RANGE } px_scale;

typedef struct {
    px_scale method;
    double *offsets, *divisors; /* NULL for none; a constant feature has the divisor 1 */
} px_scaling;

/* For data that is shared out, this and the next are collective, and describe all rows. */
PX_MUST_USE bool px_scaling_fit(px_scaling *scaling, px_scale method, const px_data *data,
                                px_error *error);

/* Each column's least and greatest value. */
PX_MUST_USE bool px_find_extremes(const px_data *data, double *lows, double *highs,
                                  px_error *error);

void px_scaling_free(px_scaling *scaling);

#endif
